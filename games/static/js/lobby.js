// Keeps the lobby's tables up to date.

import { patch } from "./patch.js";

const SECONDS = 2;
const HIDDEN_SECONDS = 10; // Only for a reader with tables, whose tab must tell them of a turn.

const tables = document.getElementById("tables");
const { url, turnTitle, icon, turnIcon } = tables.dataset;
const title = document.title.replace(turnTitle, "");
let shown, timer, request;

function markTurn() {
  const yourTurn = tables.querySelector(".your-turn");
  document.title = yourTurn ? turnTitle + title : title;
  document.querySelector("link[rel=icon]").href = yourTurn ? turnIcon : icon;
}

function show(html) {
  if (html === shown) return;
  shown = html;
  patch(tables, new DOMParser().parseFromString(html, "text/html").body);
  markTurn();
}

async function refresh() {
  const mine = Symbol();
  request = mine;
  const html = await fetch(url, { signal: AbortSignal.timeout(10_000) })
    .then((response) => (response.ok ? response.text() : null))
    .catch(() => null);
  if (request !== mine) return; // A newer one is under way.
  document.getElementById("offline").hidden = html !== null;
  if (html !== null) show(html);
  refreshLater();
}

function refreshLater() {
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refresh, SECONDS * 1000);
  else if (document.getElementById("yours")) timer = setTimeout(refresh, HIDDEN_SECONDS * 1000);
}

document.addEventListener("visibilitychange", () => (document.hidden ? refreshLater() : refresh()));
markTurn();
refreshLater();
