// The felt, as a function of a snapshot. The live table and the replay both draw with this.

import { byId, drawList, element, setText } from "../dom.js";
import { chips, fill } from "../words.js";
import { drawNearDice } from "./dice.js";
import { animate } from "./motion.js";
import { resultLines } from "./results.js";
import { drawSeats, seatsToDraw } from "./seats.js";

let previousRound = null;

/**
 * `viewer` has `you`, and at a live table also `here` (who is connected), `picked` (the positions
 * to keep, while there is such a choice), `locked`, `onPick` and `lingering` (a recent result).
 */
export function drawFelt(view, viewer) {
  const felt = byId("felt");
  const [near, ...others] = seatsToDraw(view, viewer.you);
  felt.dataset.turn = view.turn ?? "";
  felt.dataset.crowd = others.length > 6 ? "many" : others.length > 3 ? "some" : "few";
  drawSeats(felt.querySelector(".others"), others, view, viewer);
  drawSeats(felt.querySelector(".near ul"), near ? [near] : [], view, viewer);
  drawNearDice(felt.querySelector(".near > .dice"), near, view.round, viewer);
  drawPot(felt.querySelector(".pot"), view);
  drawResult(felt.querySelector(".result"), view, viewer);
  if (previousRound && previousRound !== view.round) animate(felt, previousRound, view.round);
  previousRound = view.round;
}

function drawPot(pot, { table, round }) {
  pot.hidden = !round || round.finished;
  if (pot.hidden) return;
  const text = table.rounds
    ? gettext("Round %(number)s of %(rounds)s")
    : gettext("Round %(number)s");
  const number = fill(text, { number: round.number, rounds: table.rounds });
  const label = round.banker === null ? gettext("Pot") : gettext("Staked");
  setText(pot.querySelector("small"), `${number} · ${label}`);
  setText(pot.querySelector("b"), chips(round.pot));
}

function drawResult(list, { table, seats, round }, { you, lingering }) {
  const lingers = !!lingering && !round.finished;
  let lines = [];
  if (round?.finished) lines = linesFor(round, you);
  else if (lingers) lines = linesFor(lingering, you).slice(0, 1);
  else if (!round && !table.ending) {
    const values = { taken: seats.length, seats: table.seats };
    lines = [{ what: fill(gettext("%(taken)s of %(seats)s seats taken"), values), why: "" }];
  }
  list.classList.toggle("lingering", lingers);
  const keyed = lines.map((line, key) => ({ ...line, key }));
  const make = () => element("li", {}, element("b"), " ", element("span"));
  drawList(list, keyed, make, (item, { key, what, why }) => {
    const isHeadline = key === 0 && !lingers;
    setText(item.firstChild, isHeadline ? what : `${what}.`);
    setText(item.lastChild, why);
  });
}

/** Each stake's outcome is on its own seat, so the middle needs only yours and the bank's. */
function linesFor(round, you) {
  const lines = resultLines(round, you);
  return [...lines.filter((line) => line.staker === you), ...lines.filter((line) => !line.staker)];
}
