// The bar under the felt. When its buttons change their meaning, they all ignore clicks for a moment.

import { defined } from "../assert.js";
import { byId, drawList, element, find, findById, setText, showText } from "../dom.js";
import { hintWords } from "./hints.js";
import { offers } from "./offers.js";
import { prompt } from "./prompt.js";

/** @import { Hint } from "frames" */
/** @import { Offer, Offers } from "./offers.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {(offer: Pick<Offer, "move" | "action">) => void} OnPress
 * @typedef {object} BarState
 * @property {Set<number> | null} picked
 * @property {Hint | null} hint
 * @property {number | null} lastStake
 * @property {boolean} live
 * @property {OnPress} onPress
 */

const GUARD_MS = 550;

const bar = findById("bar");
const amountInput = findById("amount", HTMLInputElement);
/** @type {WeakMap<Element, Offer>} */
const offered = new WeakMap();
let signature = "";
/** @type {number | undefined} */
let guardTimer;
let signatureWhenPressed = "";

/**
 * @param {View} view
 * @param {BarState} state
 */
export function drawBar(view, { picked, hint, lastStake, live, onPress }) {
  const [headline, detail] = prompt(view, picked);
  setText(findById("headline"), headline);
  setText(findById("detail"), detail);
  findById("break").hidden = view.inPlay || !view.seat || view.table.status !== "playing";
  showText(
    findById("hint"),
    view.yourTurn && hint?.turn === view.turn ? hintWords(hint, view) : "",
  );
  findById("spot").hidden = !view.options.stake?.on;
  bar.classList.toggle("your-turn", view.yourTurn);
  byId("join")?.toggleAttribute("hidden", !view.canSit);
  drawButtons(offers(view, picked, lastStake), { turn: view.turn, live, onPress });
}

/**
 * @param {Offers} offers
 * @param {{ turn: string, live: boolean, onPress: OnPress }} context
 */
function drawButtons({ buttons, amounts }, { turn, live, onPress }) {
  const hadFocus = bar.contains(document.activeElement);
  const all = [...buttons, ...(amounts ? [...amounts.least, ...amounts.most] : [])];
  // Labels are left out: picking dice changes a throw's, and must not start the guard.
  const next = JSON.stringify([
    all.some((each) => each.move) && turn,
    all.map((each) => [each.key, each.move?.amount]),
  ]);
  if (next !== signature) {
    signature = next;
    clearTimeout(guardTimer);
    guardTimer = setTimeout(endGuard, GUARD_MS);
    amountInput.value = "";
  }

  /** @type {(parent: HTMLElement, list?: Offer[]) => void} */
  const draw = (parent, list = []) =>
    drawList(
      parent,
      list,
      (offer) => makeButton(offer, onPress),
      (button, offer) => {
        offered.set(button, offer);
        setText(button, offer.label);
        button.classList.toggle("primary", !!offer.primary);
        button.ariaKeyShortcuts = offer.shortcut ?? null;
        button.dataset.off = String(offer.disabled || !live);
      },
    );
  draw(findById("buttons"), buttons);
  draw(findById("least"), amounts?.least);
  draw(findById("typed"), amounts?.typed);
  draw(findById("most"), amounts?.most);
  findById("amounts").hidden = !amounts;
  find(bar, ".typed").hidden = !amounts?.typed.length;
  if (amounts) {
    const { min, max } = amounts;
    Object.assign(amountInput, { min, max, placeholder: `${min}–${max}` });
  }
  drawDisabled();
  // The button that had the focus may be gone. Keep the keyboard's place in the page.
  if (hadFocus && !document.activeElement?.closest("#bar :not([hidden] *)"))
    bar.focus({ preventScroll: true });
}

function endGuard() {
  guardTimer = undefined;
  drawDisabled();
}

function drawDisabled() {
  for (const button of bar.querySelectorAll("button")) {
    button.ariaDisabled = String(guardTimer !== undefined || button.dataset.off === "true");
  }
}

/**
 * @param {Offer} offer
 * @param {OnPress} onPress
 */
function makeButton({ typed }, onPress) {
  const button = element("button", { className: "button", type: typed ? "submit" : "button" });
  button.addEventListener("click", (event) => {
    event.preventDefault();
    const pressedEarlier = event.detail > 0 && signatureWhenPressed !== signature;
    if (button.ariaDisabled === "true" || pressedEarlier) return;
    const offer = defined(offered.get(button));
    if (!offer.typed) onPress(offer);
    else if (amountInput.reportValidity()) {
      onPress({ move: { ...defined(offer.move), amount: amountInput.valueAsNumber } });
    }
  });
  return button;
}

// A finger may come down on one button and lift from another.
bar.addEventListener("pointerdown", () => {
  signatureWhenPressed = signature;
});
