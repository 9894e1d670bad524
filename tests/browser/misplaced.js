// The parts of a table's page that are off the screen, spill out of their seat, or overlap.
() => {
  const PARTS = `.title > *, .seat > :not(.clock, .says), .hand, .note, .pot, .result li,
    .near > .dice > *, .prompt, #bar button, #amount`;
  const parts = [...document.querySelectorAll(PARTS)].filter(
    (part) => part.checkVisibility() && part.offsetWidth,
  );
  const box = (part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    // A seat's row of dice is wider than the dice in it.
    const last = part.matches(".seat > .dice") && part.lastChild.getBoundingClientRect();
    return { left, right: last ? last.right : right, top, bottom };
  };
  const within = (a, b) =>
    a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const home = (part) => (part.closest(".seat") ? box(part.closest(".seat")) : screen);
  return parts
    .filter(
      (part) =>
        !within(box(part), home(part)) ||
        parts.some((other) => other !== part && meet(box(part), box(other))),
    )
    .map((part) => part.outerHTML.slice(0, 80));
}
