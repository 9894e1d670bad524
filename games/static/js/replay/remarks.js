// What the coach says of a move.

import { defined } from "../assert.js";
import { diceWords, facesWord, faceWord, fill, handWords, percent } from "../words.js";

/** @import { Advice, CallRemark, MoveView, ThrowRemark } from "frames" */

/**
 * @param {ThrowRemark} remark
 * @param {MoveView} move
 */
export function throwRemark({ dice, hand, chosen, best, advice, cost, exact }, move) {
  // Enough digits to tell the two chances apart.
  const digits = cost
    ? ([0, 1, 2].find((n) => percent(chosen, true, n) !== percent(best, true, n)) ?? 3)
    : 0;
  /** @type {(choice: Advice | MoveView, chance: number) => string} */
  const wins = (choice, chance) =>
    fill(wording(choice), {
      hand: handWords(defined(hand)),
      kept: keptWords(dice, choice.keep ?? []),
      chance: percent(chance, exact, digits),
    });
  return `${wins(move, chosen)} ${cost ? wins(advice, best) : gettext("Nothing was better.")}`;
}

/** @param {Advice | MoveView} choice */
function wording(choice) {
  if (choice.do === "stand") return gettext("Standing on %(hand)s wins %(chance)s.");
  if (choice.keep?.length) return gettext("Keeping %(kept)s and throwing again wins %(chance)s.");
  return gettext("Throwing all five again wins %(chance)s.");
}

/**
 * @param {string} dice
 * @param {number[]} keep
 */
function keptWords(dice, keep) {
  const kept = keep.map((position) => dice[position]);
  const all = [...dice].filter((face) => face === kept[0]);
  if (!kept.length || kept.join() !== all.join()) return diceWords(kept);
  const word = kept.length > 1 ? facesWord : faceWord;
  return fill(gettext("the %(faces)s"), { faces: word(kept[0]) });
}

/** @param {CallRemark} remark */
export function callRemark({ hint, called, cost }) {
  const values = {
    amount: hint.amount,
    chips: cost.toLocaleString(document.documentElement.lang, {
      minimumFractionDigits: 1,
      maximumFractionDigits: cost < 1 ? 2 : 1,
    }),
    price: percent(hint.price),
    chance: percent(hint.chance, hint.exact),
  };
  const text = hint.amount
    ? gettext(
        "Calling %(amount)s needed a chance of %(price)s to break even, and the chance was %(chance)s.",
      )
    : gettext("Checking was free, and the chance was %(chance)s.");
  return `${fill(text, values)} ${fill(grade(called, cost), values)}`;
}

/**
 * @param {boolean} called
 * @param {number} cost
 */
function grade(called, cost) {
  if (!cost) return called ? gettext("Calling was right.") : gettext("Folding was right.");
  if (called) return gettext("Calling gave away %(chips)s chips.");
  return gettext("Folding gave away %(chips)s chips.");
}
