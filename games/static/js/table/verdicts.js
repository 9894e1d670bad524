// The coach's verdicts in words, each short enough for a line or two of a phone.

import { defined } from "../assert.js";
import { diceWords, fill, percent } from "../words.js";

/** @import { CallGrade, KeepGrade, Verdict } from "frames" */
/** @import { Remark } from "./coach.js" */

/**
 * @param {Verdict} verdict
 * @returns {Remark}
 */
export function verdictWords({ keep, call }) {
  const text = keep ? keepWords(keep) : callWords(defined(call));
  return { text, tone: (keep ?? call)?.right ? "good" : "bad" };
}

/** @param {KeepGrade} grade */
function keepWords({ right, dice, chosen, best, advice, exact }) {
  const digits = !right && percent(chosen) === percent(best) ? 1 : 0;
  const values = {
    chosen: percent(chosen, exact, digits),
    best: percent(best, exact, digits),
    kept: diceWords(advice.keep.map((position) => dice[position]).sort()),
  };
  let text = gettext("Better: throw all five, %(best)s to your %(chosen)s.");
  if (values.kept) text = gettext("Better: keep %(kept)s, %(best)s to your %(chosen)s.");
  if (advice.do === "stand") text = gettext("Better: stand, %(best)s to your %(chosen)s.");
  if (right) text = gettext("Well chosen: that wins %(chosen)s.");
  return fill(text, values);
}

/** @param {CallGrade} grade */
function callWords({ right, called, chance, price, cost, exact }) {
  const [good, bad] = called
    ? [
        gettext("Right call: it needed %(price)s, and had %(chance)s."),
        gettext("That call cost %(cost)s chips: it needed %(price)s, and had %(chance)s."),
      ]
    : [
        gettext("Right fold: a call needed %(price)s, and had %(chance)s."),
        gettext("That fold cost %(cost)s chips: a call needed %(price)s, and had %(chance)s."),
      ];
  return fill(right ? good : bad, {
    price: percent(price),
    chance: percent(chance, exact),
    cost: cost.toLocaleString(document.documentElement.lang, { maximumSignificantDigits: 2 }),
  });
}
