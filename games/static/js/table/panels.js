// What the tabs beside the felt show of a snapshot: who is watching, the standings and the terms.

import { drawList, element, find, findById, setText, showText } from "../dom.js";
import { chips, displayName, fill, signed } from "../words.js";

/** @import { Presence, TableView } from "frames" */
/** @import { View } from "./view.js" */

/**
 * @param {View} view
 * @param {Presence | null} presence
 */
export function drawPanels(view, presence) {
  if (presence) drawWatching(view, presence);
  drawStandings(view);
  for (const line of document.querySelectorAll("[data-terms]"))
    setText(line, termsSentence(view.table));
}

/**
 * @param {View} view
 * @param {Presence} presence
 */
function drawWatching({ seats }, { here, guests }) {
  const count = guests + here.filter((name) => !seats.some((seat) => seat.name === name)).length;
  showText(findById("watching"), count ? fill(gettext("%(count)s watching"), { count }) : "");
}

/** @param {View} view */
function drawStandings({ standings, you }) {
  const table = findById("standings");
  table.classList.toggle(
    "carried",
    standings.some((row) => row.evening !== row.net),
  );
  const number = (more = "") => element("td", { className: `number ${more}` });
  const make = () => element("tr", {}, element("td"), number(), number(), number("evening"));
  const rows = standings.map((row) => ({ ...row, key: row.name }));
  drawList(find(table, "tbody"), rows, make, ({ cells }, row) => {
    const left = row.left_early ? ` (${gettext("left")})` : "";
    const texts = [
      `${row.place}. ${displayName(row.name, you)}${left}`,
      chips(row.chips),
      signed(row.net),
      signed(row.evening),
    ];
    for (const [index, text] of texts.entries()) setText(cells[index], text);
  });
}

/**
 * The table's own terms, which the host can change while the page is open.
 * @param {TableView} table
 */
function termsSentence({ rounds, seconds, buy_in, hints }) {
  const game = rounds
    ? ngettext(
        "A match of %(rounds)s round, for a buy-in of %(buy_in)s.",
        "A match of %(rounds)s rounds, for a buy-in of %(buy_in)s.",
        rounds,
      )
    : gettext("An open table, for a buy-in of %(buy_in)s. Come and go between rounds.");
  const clock = seconds
    ? gettext("You have %(seconds)s seconds to decide.")
    : gettext("There is no clock.");
  const hinted = hints
    ? gettext("Live hints are on, so these rounds stay off the leaderboard.")
    : "";
  return fill(`${game} ${clock} ${hinted}`, { rounds, seconds, buy_in });
}
