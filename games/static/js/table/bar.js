// The bar under the felt. When its buttons change their meaning, they all ignore clicks for a moment.

import { byId, drawList, element, setText, showText } from "../dom.js";
import { hintWords } from "./hints.js";
import { offers } from "./offers.js";
import { prompt } from "./prompt.js";

const GUARD_MS = 550;

const bar = byId("bar");
const offered = new WeakMap();
let signature = null;
let guardTimer = null;
let signatureWhenPressed = null;

export function drawBar(view, { picked, hint, lastStake, live, onPress }) {
  const [headline, detail] = prompt(view, picked);
  setText(byId("headline"), headline);
  setText(byId("detail"), detail);
  byId("break").hidden = view.inPlay || !view.seat || view.table.status !== "playing";
  showText(byId("hint"), view.yourTurn && hint?.turn === view.turn ? hintWords(hint, view) : "");
  bar.classList.toggle("your-turn", view.yourTurn);
  if (byId("join")) byId("join").hidden = !view.canSit;
  drawButtons(offers(view, picked, lastStake), { turn: view.turn, live, onPress });
}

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
    byId("amount").value = "";
  }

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
        button.dataset.off = !!offer.disabled || !live;
      },
    );
  draw(byId("buttons"), buttons);
  for (const part of ["least", "typed", "most"]) draw(byId(part), amounts?.[part]);
  byId("amounts").hidden = !amounts;
  byId("amount").parentElement.hidden = !amounts?.typed.length;
  if (amounts) {
    const { min, max } = amounts;
    Object.assign(byId("amount"), { min, max, placeholder: `${min}–${max}` });
  }
  drawDisabled();
  // The button that had the focus may be gone. Keep the keyboard's place in the page.
  if (hadFocus && !document.activeElement.closest("#bar :not([hidden] *)"))
    bar.focus({ preventScroll: true });
}

function endGuard() {
  guardTimer = null;
  drawDisabled();
}

function drawDisabled() {
  for (const button of bar.querySelectorAll("button")) {
    button.ariaDisabled = guardTimer !== null || button.dataset.off === "true";
  }
}

function makeButton({ typed }, onPress) {
  const button = element("button", { className: "button", type: typed ? "submit" : "button" });
  button.addEventListener("click", (event) => {
    event.preventDefault();
    const pressedEarlier = event.detail > 0 && signatureWhenPressed !== signature;
    if (button.ariaDisabled === "true" || pressedEarlier) return;
    const offer = offered.get(button);
    if (!offer.typed) onPress(offer);
    else if (byId("amount").reportValidity()) {
      onPress({ move: { ...offer.move, amount: byId("amount").valueAsNumber } });
    }
  });
  return button;
}

// A finger may come down on one button and lift from another.
bar.addEventListener("pointerdown", () => {
  signatureWhenPressed = signature;
});
