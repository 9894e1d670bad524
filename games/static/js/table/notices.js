// Toasts, and announcements in an ARIA live region.

import { byId, element, showText } from "../dom.js";

const TOAST_MS = 6000;

let toastTimer;

export function toast(text) {
  showText(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => showText(byId("toast"), ""), TOAST_MS);
}

export function announce(text) {
  const announcer = byId("announcer");
  announcer.append(element("p", {}, text));
  if (announcer.children.length > 20) announcer.firstChild.remove();
}
