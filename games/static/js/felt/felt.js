// The felt, as a function of a snapshot. The live table and the replay both draw with this.

import { drawList, element, find, findById, setText } from "../dom.js";
import { chips, fill } from "../words.js";
import { drawNearDice } from "./dice.js";
import { animate } from "./motion.js";
import { resultLines } from "./results.js";
import { drawSeats, seatsToDraw } from "./seats.js";

/** @import { ReplaySeat, ReplayTable, RoundView, SeatView, Snapshot, Spot, TableView } from "frames" */
/** @import { ResultLine } from "./results.js" */

/**
 * @typedef {object} FeltView What a replay's step and a live snapshot have in common.
 * @property {ReplayTable & Partial<TableView>} table
 * @property {(ReplaySeat & Partial<SeatView>)[]} seats
 * @property {Snapshot["round"]} round
 * @property {Snapshot["legal"]} legal
 * @property {Snapshot["standings"]} [standings]
 * @property {Snapshot["turn"]} [turn]
 * @property {Snapshot["due_in"]} [due_in]
 */

/**
 * @typedef {object} Viewer A replay has only `you`.
 * @property {string | null} you
 * @property {string[]} [here] Who is connected.
 * @property {Set<number> | null} [picked] The positions to keep, while there is such a choice.
 * @property {number[]} [locked]
 * @property {(position: number) => void} [onPick]
 * @property {Spot} [spot] The spot of Klondike's layout that is picked for the next stake.
 * @property {(spot: Spot) => void} [onSpot] With it, the printed spots can be pressed.
 * @property {RoundView | null} [lingering] A recent result.
 */

/** @type {RoundView | null} */
let previousRound = null;

/**
 * @param {FeltView} view
 * @param {Viewer} viewer
 */
export function drawFelt(view, viewer) {
  const felt = findById("felt");
  const [near, ...others] = seatsToDraw(view, viewer.you);
  felt.dataset.turn = view.turn ?? "";
  felt.dataset.crowd = others.length > 6 ? "many" : others.length > 3 ? "some" : "few";
  drawSeats(find(felt, ".others"), others, view, viewer);
  drawSeats(find(felt, ".near ul"), near ? [near] : [], view, viewer);
  drawNearDice(find(felt, ".near > .dice"), near, view.round, viewer);
  drawPot(find(felt, ".pot"), view);
  drawResult(find(felt, ".result"), view, viewer);
  if (previousRound && previousRound !== view.round) animate(felt, previousRound, view.round);
  previousRound = view.round;
}

/**
 * @param {HTMLElement} pot
 * @param {FeltView} view
 */
function drawPot(pot, { table, round }) {
  pot.hidden = !round || round.finished;
  if (!round || round.finished) return;
  const text = table.rounds
    ? gettext("Round %(number)s of %(rounds)s")
    : gettext("Round %(number)s");
  const number = fill(text, { number: round.number, rounds: table.rounds });
  const label = round.banker === null ? gettext("Pot") : gettext("Staked");
  setText(find(pot, "small"), `${number} · ${label}`);
  setText(find(pot, "b"), chips(round.pot));
}

/**
 * @param {HTMLElement} list
 * @param {FeltView} view
 * @param {Viewer} viewer
 */
function drawResult(list, { table, seats, round }, { you, lingering }) {
  const lingers = !!lingering && !round?.finished;
  /** @type {ResultLine[]} */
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
    setText(find(item, "b"), isHeadline ? what : `${what}.`);
    setText(find(item, "span"), why);
  });
}

/**
 * Each stake's outcome is on its own seat, so the middle needs only yours and the bank's.
 * @param {RoundView} round
 * @param {string | null} you
 */
function linesFor(round, you) {
  const lines = resultLines(round, you);
  return [...lines.filter((line) => line.staker === you), ...lines.filter((line) => !line.staker)];
}
