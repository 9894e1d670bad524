// The balance in the masthead. A snapshot is the same for everybody, so it is not in one.

import { byId, setText } from "../dom.js";
import { chips } from "../words.js";

const bought = ({ standings, you }) => standings.find((row) => row.name === you)?.bought;

export async function refreshBalance(before, view) {
  if (!view.seat === !before.seat && bought(view) === bought(before)) return;
  const response = await fetch(byId("stage").dataset.balance).catch(() => null);
  if (response?.ok && !response.redirected)
    setText(byId("balance"), chips((await response.json()).balance));
}
