// Toasts, and announcements in an ARIA live region.

import { element, findById, showText } from "../dom.js";

const TOAST_MS = 6000;

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  showText(findById("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => showText(findById("toast"), ""), TOAST_MS);
}

/** @param {string} text */
export function announce(text) {
  const announcer = findById("announcer");
  announcer.append(element("p", {}, text));
  if (announcer.children.length > 20) announcer.firstChild?.remove();
}
