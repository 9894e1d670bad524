// Keyboard shortcuts. Each presses the control that a pointer would, so the same guards apply.

import { byId } from "../dom.js";
import { closeSheet, openTab } from "./side.js";
import { readStored, writeStored } from "./storage.js";

const enabled = byId("use-keys");
enabled.checked = readStored("keys", true);
enabled.addEventListener("change", () => writeStored("keys", enabled.checked));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (document.querySelector("dialog[open]")) return;
  const typing = event.target.matches("input, select");
  if (event.key === "Escape") {
    closeSheet();
    if (typing) byId("bar").focus();
  } else if (!typing && enabled.checked && press(event.key.toLowerCase())) {
    event.preventDefault();
  }
});

function press(key) {
  if (key === "/") openTab("log");
  const field = { b: byId("amount"), "/": byId("say")?.elements[0] }[key];
  const button = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  field?.focus();
  button?.click();
  return field ?? button;
}
