// Loads the coach's panel lazily, so that the page never waits for the solver.

import { defined } from "./assert.js";
import { find } from "./dom.js";

const panel = find(document, ".coaching");

try {
  // A redirect would be to the login page.
  const response = await fetch(defined(panel.dataset.url), { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  panel.innerHTML = await response.text();
} catch {
  find(panel, "[data-waiting]").hidden = true;
  find(panel, "[data-failed]").hidden = false;
}
