// A player's five dice: small on their seat, or large and ready to pick at the near edge.

import { drawList, element } from "../dom.js";
import { capitalise, diceWords, faceWord, fill } from "../words.js";

/** @import { PlayerView, RoundView } from "frames" */
/** @import { Viewer } from "./felt.js" */
/** @import { FeltSeat } from "./seats.js" */

/**
 * @param {HTMLElement} row
 * @param {PlayerView | undefined} player
 * @param {RoundView | null} round
 */
export function drawSeatDice(row, player, round) {
  row.ariaLabel = player?.dice ? diceWords(player.dice) : gettext("No dice yet");
  drawList(row, diceOf(player, round), () => element("span", { className: "die" }), drawDie);
}

/**
 * @param {HTMLElement} row
 * @param {FeltSeat | undefined} seat
 * @param {RoundView | null} round
 * @param {Viewer} viewer
 */
export function drawNearDice(row, seat, round, { picked, locked = [], onPick }) {
  row.hidden = !seat;
  row.dataset.key = seat?.name ?? "";
  row.ariaLabel = fill(gettext("Dice of %(name)s"), { name: seat?.name });
  /** @param {{ key: number }} die */
  const make = ({ key }) =>
    element("button", { className: "die", type: "button", onclick: () => onPick?.(key) });
  drawList(row, diceOf(seat?.player, round), make, (button, die) => {
    drawDie(button, { ...die, kept: die.kept && !picked });
    const isLocked = locked.includes(die.key);
    const isPicked = !!picked?.has(die.key);
    button.disabled = !picked || isLocked;
    button.classList.toggle("locked", isLocked);
    button.ariaKeyShortcuts = picked ? String(die.key + 1) : null;
    button.ariaPressed = picked ? String(isPicked) : null;
    button.dataset.label = isLocked ? gettext("Locked") : isPicked ? gettext("Keep") : "";
    const face = die.face ? capitalise(faceWord(die.face)) : gettext("Not thrown");
    const text = isLocked
      ? gettext("%(face)s, die %(number)s, locked")
      : gettext("%(face)s, die %(number)s");
    button.ariaLabel = fill(text, { face, number: die.key + 1 });
  });
}

/**
 * What each of a player's five dice shows.
 * @param {PlayerView | undefined} player
 * @param {RoundView | null} round
 */
function diceOf(player, round) {
  return Array.from({ length: 5 }, (_, position) => {
    const face = player?.dice?.[position] ?? "";
    if (!player || !face) return { key: position, face, kept: false, lit: false, faded: false };
    return {
      key: position,
      face,
      kept: !round?.finished && player.kept.length < 5 && player.kept.includes(position),
      lit: player.won && !!player.hand?.made_of.includes(position),
      faded: player.folded || !player.throws,
    };
  });
}

/**
 * @param {HTMLElement} node
 * @param {ReturnType<typeof diceOf>[number]} die
 */
function drawDie(node, { face, kept, lit, faded }) {
  node.dataset.face = face;
  for (const [name, on] of Object.entries({ kept, lit, faded })) node.classList.toggle(name, on);
}
