import { setText } from "./dom.js";

/**
 * Make the button copy what is in the box.
 * @param {HTMLInputElement} link
 * @param {HTMLElement} button
 */
export function offerToCopy(link, button) {
  setText(button, gettext("Copy the link"));
  button.onclick = async () => {
    link.select();
    // The Clipboard API needs HTTPS, but `execCommand` works without.
    const copied = await (navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    setText(button, copied ? gettext("Copied") : gettext("Copy it from the box"));
  };
}
