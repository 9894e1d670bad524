// The tabs beside the felt, which on a phone are a sheet over it.

import { byId } from "../dom.js";

const side = byId("side");
const tabs = [...side.querySelectorAll("[role=tab]")];
export const narrow = matchMedia("(width <= 800px)");

export function selectTab(name) {
  for (const tab of tabs) {
    const selected = tab.id === `${name}-tab`;
    tab.ariaSelected = selected;
    tab.tabIndex = selected ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = !selected;
  }
  scrollLogToEnd();
}

/** A hidden element cannot scroll, so the log does when it is shown again. */
function scrollLogToEnd() {
  if (!logIsVisible()) return;
  byId("unread").hidden = true;
  byId("log").scrollTop = byId("log").scrollHeight;
}

export function openTab(name) {
  setOpen(true);
  selectTab(name);
  byId(`${name}-tab`).focus();
}

export function closeSheet() {
  if (!side.classList.contains("open")) return;
  setOpen(false);
  byId("bar").focus();
}

export const logIsVisible = () => byId("log").offsetParent !== null;

function setOpen(open) {
  side.classList.toggle("open", open && narrow.matches);
  byId("stage").inert = open && narrow.matches;
}

tabs.forEach((tab, index) => {
  const name = (each) => each.id.replace("-tab", "");
  tab.addEventListener("click", () => selectTab(name(tab)));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) openTab(name(tabs.at((index + step) % tabs.length)));
  });
});
byId("close-side").addEventListener("click", closeSheet);
narrow.addEventListener("change", () => {
  closeSheet();
  scrollLogToEnd();
});
