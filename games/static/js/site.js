// What every page does.

import { asElement, findAll } from "./dom.js";

// The server shows times in the reader's zone.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
document.cookie = `zone=${zone}; path=/; max-age=31536000; samesite=lax`;

/** @param {Node | null} except */
function closeMenus(except) {
  for (const menu of findAll(document, ".menu[open]", HTMLDetailsElement)) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", (event) => closeMenus(asElement(event.target, Element)));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus(null);
});
