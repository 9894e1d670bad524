// The felt, as a function of a snapshot. The live table and the replay both draw with this.

import { byId, drawList, element, setText } from "./dom.js";
import { animate } from "./motion.js";
import { diceOf, drawDie, drawSeats, sitters } from "./seats.js";
import { capital, chips, faceWord, fill, resultLines } from "./words.js";

let drawn = null;

/**
 * `viewer` has `you`, and at a live table also `here` (who is connected), `picked` (the positions
 * to keep, while there is such a choice), `locked`, `onPick` and `lingering` (a recent result).
 */
export function drawFelt(state, viewer) {
  const felt = byId("felt");
  const [near, ...others] = sitters(state, viewer.you);
  felt.dataset.turn = state.turn ?? "";
  felt.dataset.crowd = others.length > 6 ? "many" : others.length > 3 ? "some" : "few";
  drawSeats(felt.querySelector(".others"), others, state, viewer);
  drawSeats(felt.querySelector(".near ul"), near ? [near] : [], state, viewer);
  drawNearDice(felt.querySelector(".near > .dice"), near, state.round, viewer);
  drawMiddle(felt, state, viewer);
  if (drawn && drawn !== state.round) animate(felt, drawn, state.round);
  drawn = state.round;
}

function drawNearDice(row, seat, round, { picked, locked = [], onPick }) {
  row.hidden = !seat;
  row.dataset.key = seat?.name;
  row.ariaLabel = fill(gettext("Dice of %(name)s"), { name: seat?.name });
  const make = ({ key }) =>
    element("button", { className: "die", type: "button", onclick: () => onPick(key) });
  drawList(row, diceOf(seat?.player, round), make, (button, die) => {
    drawDie(button, { ...die, kept: die.kept && !picked });
    const isLocked = locked.includes(die.key);
    const isPicked = !!picked?.has(die.key);
    button.disabled = !picked || isLocked;
    button.classList.toggle("locked", isLocked);
    button.ariaKeyShortcuts = picked ? die.key + 1 : null;
    button.ariaPressed = picked ? isPicked : null;
    button.dataset.label = isLocked ? gettext("Locked") : isPicked ? gettext("Keep") : "";
    const face = die.face ? capital(faceWord(die.face)) : gettext("Not thrown");
    const text = isLocked
      ? gettext("%(face)s, die %(number)s, locked")
      : gettext("%(face)s, die %(number)s");
    button.ariaLabel = fill(text, { face, number: die.key + 1 });
  });
}

function drawMiddle(felt, { table, seats, round }, { you, lingering }) {
  const pot = felt.querySelector(".pot");
  pot.hidden = !round || round.finished;
  if (round) {
    let text = table.rounds
      ? gettext("Round %(number)s of %(rounds)s")
      : gettext("Round %(number)s");
    text += ` · ${round.banker === null ? gettext("Pot") : gettext("Staked")}`;
    setText(pot.querySelector("small"), fill(text, { number: round.number, rounds: table.rounds }));
    setText(pot.querySelector("b"), chips(round.pot));
  }
  const shown = round?.finished ? round : lingering;
  // Each stake's outcome is on its own seat, so the middle needs only yours and the bank's.
  const all = shown ? resultLines(shown, you) : [];
  const lines = [
    ...all.filter((line) => line.staker === you),
    ...all.filter((line) => !line.staker),
  ]
    .slice(0, shown === round ? undefined : 1)
    .map((line, key) => ({ ...line, key }));
  if (!round && !table.ending) {
    const values = { taken: seats.length, seats: table.seats };
    lines.push({
      key: 0,
      what: fill(gettext("%(taken)s of %(seats)s seats taken"), values),
      why: "",
    });
  }
  const list = felt.querySelector(".result");
  list.classList.toggle("lingering", !!round && shown !== round);
  const make = () => element("li", {}, element("b"), " ", element("span"));
  drawList(list, lines, make, (item, { what, why }) => {
    setText(
      item.firstChild,
      item.previousSibling || (round && shown !== round) ? `${what}.` : what,
    );
    setText(item.lastChild, why);
  });
}
