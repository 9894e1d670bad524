// Keeps the lobby's tables up to date.

import { byId } from "./dom.js";
import { patch } from "./patch.js";
import { markTab } from "./tab.js";

const SECONDS = 2;
const HIDDEN_SECONDS = 10; // Only for a reader with tables, whose tab must tell them of a turn.

const tables = byId("tables");
let shown, timer, request;

const markTurn = () => markTab(!!tables.querySelector(".your-turn"));

function show(html) {
  if (html === shown) return;
  shown = html;
  patch(tables, new DOMParser().parseFromString(html, "text/html").body);
  markTurn();
}

async function refresh() {
  const mine = Symbol();
  request = mine;
  const html = await fetch(tables.dataset.url, { signal: AbortSignal.timeout(10_000) })
    .then((response) => (response.ok ? response.text() : null))
    .catch(() => null);
  if (request !== mine) return; // A newer one is under way.
  byId("offline").hidden = html !== null;
  if (html !== null) show(html);
  refreshLater();
}

function refreshLater() {
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refresh, SECONDS * 1000);
  else if (byId("yours")) timer = setTimeout(refresh, HIDDEN_SECONDS * 1000);
}

document.addEventListener("visibilitychange", () => (document.hidden ? refreshLater() : refresh()));
markTurn();
refreshLater();
