// Loads the coach's panel lazily, so that the page never waits for the solver.

const panel = document.querySelector(".coaching");

try {
  // A redirect would be to the login page.
  const response = await fetch(panel.dataset.url, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  panel.innerHTML = await response.text();
} catch {
  panel.querySelector("[data-waiting]").hidden = true;
  panel.querySelector("[data-failed]").hidden = false;
}
