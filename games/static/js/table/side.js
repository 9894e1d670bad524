// The tabs beside the felt, which on a phone are a sheet over it.

import { defined } from "../assert.js";
import { findAll, findById } from "../dom.js";

const side = findById("side");
const tabs = findAll(side, "[role=tab]");
export const narrow = matchMedia("(max-width: 800px)");

/** @param {string} name */
export function selectTab(name) {
  for (const tab of tabs) {
    const selected = tab.id === `${name}-tab`;
    tab.ariaSelected = String(selected);
    tab.tabIndex = selected ? 0 : -1;
    findById(defined(tab.getAttribute("aria-controls"))).hidden = !selected;
  }
  scrollLogToEnd();
}

/** A hidden element cannot scroll, so the log does when it is shown again. */
function scrollLogToEnd() {
  if (!logIsVisible()) return;
  findById("unread").hidden = true;
  findById("log").scrollTop = findById("log").scrollHeight;
}

/** @param {string} name */
export function openTab(name) {
  setOpen(true);
  selectTab(name);
  findById(`${name}-tab`).focus();
}

export function closeSheet() {
  if (!side.classList.contains("open")) return;
  setOpen(false);
  findById("bar").focus();
}

export const logIsVisible = () => findById("log").offsetParent !== null;

/** @param {boolean} open */
function setOpen(open) {
  side.classList.toggle("open", open && narrow.matches);
  findById("stage").inert = open && narrow.matches;
}

tabs.forEach((tab, index) => {
  /** @param {HTMLElement} each */
  const name = (each) => each.id.replace("-tab", "");
  tab.addEventListener("click", () => selectTab(name(tab)));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) openTab(name(defined(tabs.at((index + step) % tabs.length))));
  });
});
findById("close-side").addEventListener("click", closeSheet);
narrow.addEventListener("change", () => {
  closeSheet();
  scrollLogToEnd();
});
