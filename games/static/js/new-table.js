// Shows the fields, defaults and plain words that go with what the host has chosen so far.
// The server works them all out: this asks it for the same page with those choices filled in.

const form = document.getElementById("new-table");
let request;

function hideUnused(names) {
  for (const field of form.querySelectorAll("[data-field]")) {
    const unused = names.split(" ").includes(field.dataset.field);
    field.hidden = unused;
    form.elements[field.dataset.field].disabled = unused; // So that it is not sent.
  }
}

function show(fresh) {
  hideUnused(fresh.dataset.unused);
  for (const input of fresh.querySelectorAll("[placeholder]")) {
    form.elements[input.name].placeholder = input.placeholder;
  }
  form.querySelector("#preview").replaceWith(fresh.querySelector("#preview"));
}

async function preview() {
  const query = new URLSearchParams();
  for (const input of form.querySelectorAll("select, [type=number]")) {
    query.set(input.name, input.value);
  }
  request?.abort();
  request = new AbortController();
  try {
    const response = await fetch(`${form.action}?${query}`, { signal: request.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    show(page.getElementById(form.id));
  } catch (error) {
    if (error.name !== "AbortError") hideUnused(""); // With every field, it still works.
  }
}

if (form) {
  hideUnused(form.dataset.unused);
  form.querySelector("[aria-invalid=true]")?.focus(); // On a phone it may be out of sight.
  form.addEventListener("input", ({ target }) => {
    if (target.matches("select, [type=number]")) preview();
  });
  // Going back to this page restores its choices, but not what followed from them.
  window.addEventListener("pageshow", preview);
}
