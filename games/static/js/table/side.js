// The tabs beside the felt, which on a phone are a sheet over it.

import { byId, drawList, element, setText } from "./dom.js";
import { called, chips, signed } from "./words.js";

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
  if (logIsSeen()) {
    byId("unread").hidden = true;
    byId("log").scrollTop = byId("log").scrollHeight;
  }
}

export function openTab(name) {
  setOpen(true);
  selectTab(name);
  byId(`${name}-tab`).focus();
}

export function closeSheet() {
  if (!side.classList.contains("open")) return;
  setOpen(false);
  byId("act").focus();
}

export const logIsSeen = () => byId("log").offsetParent !== null;

function setOpen(open) {
  side.classList.toggle("open", open && narrow.matches);
  byId("stage").inert = open && narrow.matches;
}

export function drawStandings({ standings, you }) {
  const table = byId("standings");
  table.classList.toggle(
    "carried",
    standings.some((row) => row.evening !== row.net),
  );
  const number = (more = "") => element("td", { className: `number ${more}` });
  const make = () => element("tr", {}, element("td"), number(), number(), number("evening"));
  const rows = standings.map((row) => ({ ...row, key: row.name }));
  drawList(table.tBodies[0], rows, make, ({ cells }, row) => {
    const left = row.left_early ? ` (${gettext("left")})` : "";
    const texts = [
      `${row.place}. ${called(row.name, you)}${left}`,
      chips(row.chips),
      signed(row.net),
      signed(row.evening),
    ];
    for (const [index, text] of texts.entries()) setText(cells[index], text);
  });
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
narrow.addEventListener("change", closeSheet);
