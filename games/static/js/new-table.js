// Shows the fields, defaults and plain words that go with what the host has chosen so far.
// The server works them all out: this asks it for the same page with those choices filled in.

import { defined } from "./assert.js";
import { asElement, find, findAll } from "./dom.js";

/** @type {AbortController | undefined} */
let request;

/**
 * @param {HTMLFormElement} form
 * @param {string} [names]
 */
function hideUnused(form, names = "") {
  for (const field of findAll(form, "[data-field]")) {
    const name = defined(field.dataset.field);
    const unused = names.split(" ").includes(name);
    field.hidden = unused;
    find(field, `[name=${name}]`).toggleAttribute("disabled", unused); // So that it is not sent.
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} fresh
 */
function show(form, fresh) {
  hideUnused(form, fresh.dataset.unused);
  for (const { name, placeholder } of findAll(fresh, "[placeholder]", HTMLInputElement)) {
    find(form, `[name=${name}]`, HTMLInputElement).placeholder = placeholder;
  }
  find(form, "#preview").replaceWith(find(fresh, "#preview"));
}

/** @param {HTMLFormElement} form */
async function preview(form) {
  const query = new URLSearchParams();
  const inputs = findAll(form, "[type=number]", HTMLInputElement);
  for (const { name, value } of [...form.querySelectorAll("select"), ...inputs]) {
    query.set(name, value);
  }
  request?.abort();
  request = new AbortController();
  const { signal } = request;
  try {
    const response = await fetch(`${form.action}?${query}`, { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    show(form, find(page, `#${form.id}`));
  } catch {
    if (!signal.aborted) hideUnused(form); // With every field, it still works.
  }
}

for (const form of findAll(document, "#new-table", HTMLFormElement)) {
  hideUnused(form, form.dataset.unused);
  findAll(form, "[aria-invalid=true]").at(0)?.focus(); // On a phone it may be out of sight.
  form.addEventListener("input", ({ target }) => {
    if (asElement(target).matches("select, [type=number]")) preview(form);
  });
  // Going back to this page restores its choices, but not what followed from them.
  window.addEventListener("pageshow", () => preview(form));
}
