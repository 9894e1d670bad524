// Choosing how much to bet or stake: with a chip, with the slider or by typing. None of them bets.

import { drawList, element, findById, setText } from "../dom.js";
import { fill } from "../words.js";

/** @import { Range } from "frames" */

const MAX_CHIPS = 4;
const ROUND_NUMBERS = [1, 10, 100, 1000, 10_000, 100_000].flatMap((n) => [n, 2 * n, 5 * n]);

const form = findById("amounts", HTMLFormElement);
const slider = findById("slider", HTMLInputElement);
const field = findById("amount", HTMLInputElement);

/** @param {number} value */
const compact = (value) =>
  value < 1000
    ? value
    : value.toLocaleString(document.documentElement.lang, { notation: "compact" });

/**
 * @param {(amount: number) => void} onAmount What is typed may be out of range, or NaN.
 * @param {() => void} onEnter
 */
export function watchAmount(onAmount, onEnter) {
  for (const input of [slider, field]) {
    input.addEventListener("input", () => onAmount(input.valueAsNumber));
  }
  field.addEventListener("focus", () => field.select());
  slider.addEventListener("keydown", ({ key }) => key === "Enter" && onEnter());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onEnter();
  });
  form.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) onAmount(Number(target.dataset.key));
  });
}

/** A phone has only the slider. */
export function focusAmount() {
  (field.offsetParent ? field : slider).focus();
}

/**
 * @param {Range | undefined} range
 * @param {number} amount
 */
export function drawAmount(range, amount) {
  form.hidden = !range || range.min === range.max;
  if (!range) return;
  const { min, max } = range;
  Object.assign(field, { min, max });
  if (!Object.is(field.valueAsNumber, amount)) {
    field.valueAsNumber = amount;
    if (field === document.activeElement) field.select();
  }
  Object.assign(slider, { min, max, value: amount || min });
  form.style.setProperty("--filled", String((slider.valueAsNumber - min) / (max - min || 1)));
  drawList(
    findById("tokens"),
    chipValues(range).map((key) => ({ key })),
    () => element("button", { className: "token", type: "button" }),
    (chip, { key }) => {
      setText(chip, compact(key));
      chip.ariaLabel = fill(ngettext("%(count)s chip", "%(count)s chips", key), { count: key });
      chip.ariaPressed = String(key === amount);
      chip.ariaKeyShortcuts = { [min]: "l", [max]: "m" }[key] ?? null;
    },
  );
}

/**
 * The least, the most, and round numbers from between them.
 * @param {Range} range
 */
function chipValues({ min, max }) {
  const between = ROUND_NUMBERS.filter((value) => value > min && value < max);
  return [...new Set([min, ...between.slice(2 - MAX_CHIPS), max])];
}
