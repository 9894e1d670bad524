// Keeps the lobby's lists up to date. The server sends a row's HTML only when it has changed.

import { defined } from "./assert.js";
import { drawList, find, findById } from "./dom.js";
import { patch } from "./patch.js";
import { ReconnectingSocket } from "./socket.js";
import { markTab } from "./tab.js";

/** @import { Frame, LobbyTables } from "frames" */

const BEAT_MS = 15_000;

/** @type {{ yours?: Map<string, string>, public?: Map<string, string> }} Each row's HTML, by code. */
const lists = {};
/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

const socket = new ReconnectingSocket("/ws/lobby/", {
  beatMs: BEAT_MS,
  liveOn: "tables",
  onFrame,
  onConnection: () => {
    findById("offline").hidden = socket.live;
  },
});

/** @param {Frame} frame */
function onFrame(frame) {
  if (frame.type !== "tables") return;
  const had = lists[frame.section];
  const rows = frame.rows.map(({ code, html }) => [code, html ?? defined(had?.get(code))]);
  lists[frame.section] = new Map(/** @type {[string, string][]} */ (rows));
  if (lists.yours) findById("yours").hidden = !drawSection("yours", [...lists.yours]);
  if (lists.public) {
    const others = [...lists.public].filter(([code]) => !lists.yours?.has(code));
    findById("no-tables").hidden = drawSection("public", others);
  }
  markTurn();
}

/**
 * @param {LobbyTables["section"]} section
 * @param {[string, string][]} rows
 * @returns {boolean} Whether it has any.
 */
function drawSection(section, rows) {
  const list = find(findById(section), "ul");
  const items = rows.map(([key, html]) => ({ key, html }));
  drawList(list, items, () => document.createElement("li"), drawRow);
  list.hidden = !rows.length;
  return rows.length > 0;
}

/**
 * @param {HTMLElement} row
 * @param {{ html: string }} item
 */
function drawRow(row, { html }) {
  if (drawn.get(row) === html) return;
  drawn.set(row, html);
  patch(row, find(new DOMParser().parseFromString(html, "text/html"), "li"));
}

function markTurn() {
  markTab(!!document.querySelector(".your-turn"));
}

markTurn();
