// Dice that tumble and chips that move, from the difference between two views of a round.

import { element, find } from "../dom.js";

/** @import { RoundView } from "frames" */

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {HTMLElement} felt
 * @param {RoundView} before
 * @param {RoundView | null} round
 */
export function animate(felt, before, round) {
  if (reducedMotion.matches || document.hidden || !round) return;
  const same = before.number === round.number;
  const middle = find(felt, ".middle");
  /** @param {string} name */
  const partsOf = (name) => [...felt.querySelectorAll(`[data-key="${CSS.escape(name)}"]`)];

  for (const move of round.moves.slice(same ? before.moves.length : 0)) {
    if (move.do !== "throw") continue;
    for (const part of partsOf(round.players[move.player].name)) {
      part.querySelectorAll(".die").forEach((die, position) => {
        if (!move.keep?.includes(position)) tumble(die, position);
      });
    }
  }
  round.players.forEach((player, number) => {
    const seat = partsOf(player.name).at(-1);
    if (!seat) return;
    if (player.paid > (same ? before.players[number].paid : 0)) slide(felt, seat, middle, 0);
    if (player.won && !(same && before.finished)) slide(felt, middle, seat, 450);
  });
}

/**
 * @param {Element} die
 * @param {number} position
 */
function tumble(die, position) {
  const turn = (position % 2 ? -1 : 1) * (280 + 160 * Math.random());
  die.animate(
    [
      { transform: `translateY(-70%) rotate(${turn}deg) scale(0.6)`, filter: "blur(2px)" },
      { transform: `translateY(8%) rotate(${turn / 14}deg)`, filter: "none", offset: 0.7 },
      { transform: "none" },
    ],
    { duration: 380 + 35 * position, easing: "ease-out" },
  );
}

/**
 * @param {HTMLElement} felt
 * @param {Element} from
 * @param {Element} to
 * @param {number} delay
 */
function slide(felt, from, to, delay) {
  const frame = felt.getBoundingClientRect();
  /** @param {Element} node */
  const at = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return `${x + width / 2 - frame.x}px ${y + height / 2 - frame.y}px`;
  };
  for (let count = 0; count < 3; count++) {
    const chip = element("span", { className: "chip sliding" });
    felt.append(chip);
    const path = { translate: [at(from), at(to)], opacity: [1, 1, 1, 0.3] };
    const motion = chip.animate(path, {
      duration: 520,
      delay: delay + 80 * count,
      easing: "ease-in-out",
    });
    motion.onfinish = motion.oncancel = () => chip.remove();
  }
}
