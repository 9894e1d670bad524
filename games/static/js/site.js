// What every page does.

import { asElement, findAll } from "./dom.js";

/** The server shows times in the reader's zone. */
function noteZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
  document.cookie = `zone=${zone}; path=/; max-age=31536000; samesite=lax`;
}

// Asking for the zone is slow the first time, so a table leaves it until a link is followed.
if (document.body.matches(".at-table")) {
  document.addEventListener("click", ({ target }) => {
    if (asElement(target, Element).closest("a")) noteZone();
  });
} else {
  noteZone();
}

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
