// The host's dialogs: starting the game, and running it.

import { byId, drawList, element, setText, showDialog } from "../dom.js";
import { displayName, fill } from "../words.js";

const CLOCKS = [10, 15, 20, 30, 45, 60, 120, 0];

const ascending = (numbers) =>
  [...new Set(numbers)].sort((one, other) => (one || Infinity) - (other || Infinity));

export async function start({ table, seats, you }, send) {
  const count = seats.length;
  byId("first").replaceChildren(
    ...seats.map((seat) => new Option(displayName(seat.name, you), seat.seat)),
  );
  // At a bank the agreed number gives way to one at which everyone banks equally often.
  const banks = table.rules.style === "bank";
  const even = Math.max(1, Math.floor(table.rounds / count)) * count;
  const chosen = banks && table.rounds ? even : table.rounds;
  const label = (rounds) => {
    if (!rounds) return gettext("No end: an open table");
    if (!banks || rounds % count) return String(rounds);
    const times = rounds / count;
    return fill(
      ngettext(
        "%(rounds)s: everyone banks once",
        "%(rounds)s: everyone banks %(times)s times",
        times,
      ),
      { rounds, times },
    );
  };
  const choices = ascending([
    table.rounds,
    chosen,
    ...[1, 2, 3, 4, 6].map((times) => times * count),
  ]);
  byId("rounds").replaceChildren(
    ...choices.map((rounds) => new Option(label(rounds), rounds, false, rounds === chosen)),
  );
  if (await showDialog(byId("start-dialog"))) {
    send({
      do: "start",
      first: Number(byId("first").value),
      rounds: Number(byId("rounds").value) || null,
    });
  }
}

export async function host({ table }, send) {
  const clock = byId("seconds");
  const choices = ascending([table.seconds, ...CLOCKS]);
  clock.replaceChildren(
    ...choices.map(
      (seconds) => new Option(clockWords(seconds), seconds, false, seconds === table.seconds),
    ),
  );
  clock.onchange = () => send({ do: "set_clock", seconds: Number(clock.value) });
  const choice = await showDialog(byId("host-dialog"));
  if (choice && (choice !== "end" || (await showDialog(byId("end-dialog"))))) send({ do: choice });
}

function clockWords(seconds) {
  return seconds ? fill(gettext("%(seconds)s seconds"), { seconds }) : gettext("No clock");
}

export function drawHosting({ table, seats, you, hosting, matchBegun }, send) {
  const dialog = byId("host-dialog");
  if (!hosting) return dialog?.close();
  dialog.querySelector("[value=pause]").hidden = table.status !== "playing" || table.pause > 0;
  dialog.querySelector("[value=resume]").hidden = !table.pause;
  byId("bots").hidden = matchBegun || seats.length >= table.seats;
  const others = matchBegun ? [] : seats.filter((seat) => seat.name !== you);
  const make = () =>
    element(
      "li",
      {},
      element("span"),
      element("button", { className: "button small", type: "button" }),
    );
  drawList(
    byId("roster"),
    others.map((seat) => ({ ...seat, key: seat.name })),
    make,
    (item, seat) => {
      const [name, button] = item.children;
      setText(name, seat.name);
      setText(button, seat.leaving ? gettext("Leaving") : gettext("Remove"));
      button.ariaLabel = `${button.textContent} ${seat.name}`;
      button.disabled = !!seat.leaving;
      // The rows shift when one goes, so the second half of a double click is on somebody else.
      button.onclick = ({ detail }) => detail > 1 || send({ do: "remove", seat: seat.seat });
    },
  );
}
