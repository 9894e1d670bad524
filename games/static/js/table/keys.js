// Keyboard shortcuts. Each presses the control that a pointer would, so the same guards apply.

import { asElement, findAll, findById } from "../dom.js";
import { closeSheet, openTab } from "./side.js";
import { readStored, writeStored } from "./storage.js";

/** @type {Record<string, string>} */
const FIELDS = { b: "#amount", "/": "#say input" };

const enabled = findById("use-keys", HTMLInputElement);
enabled.checked = readStored("keys", true);
enabled.addEventListener("change", () => writeStored("keys", enabled.checked));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (document.querySelector("dialog[open]")) return;
  const typing = asElement(event.target, Element).matches("input, select");
  if (event.key === "Escape") {
    closeSheet();
    if (typing) findById("bar").focus();
  } else if (!typing && enabled.checked && press(event.key.toLowerCase())) {
    event.preventDefault();
  }
});

/** @param {string} key */
function press(key) {
  if (key === "/") openTab("log");
  const field = key in FIELDS ? findAll(document, FIELDS[key]).at(0) : undefined;
  const button = findAll(document, `[aria-keyshortcuts="${CSS.escape(key)}"]`).at(0);
  field?.focus();
  button?.click();
  return field ?? button;
}
