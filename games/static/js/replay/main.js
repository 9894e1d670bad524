// A finished round, step by step. The URL's fragment says which: `#start`, or `#move-0` and so on.

import { byId, element, setText } from "../dom.js";
import { drawFelt } from "../felt/felt.js";
import { resultLines, resultParts } from "../felt/results.js";
import { moveSentence } from "../words.js";
import { loadCoach } from "./coach.js";

const { table, moves, steps, you } = JSON.parse(byId("replay").textContent);
const last = steps.length - 1;
const end = { ...steps[last].round, moves };
const KEYS = {
  Home: () => 0,
  ArrowLeft: (step) => Math.max(step - 1, 0),
  ArrowRight: (step) => Math.min(step + 1, last),
  End: () => last,
};

let coach = null;

const anchor = (step) => (step ? `#move-${step - 1}` : "#start");

function current() {
  const step = steps.findIndex((_, each) => anchor(each) === location.hash);
  return step < 0 ? last : step;
}

function go(step) {
  history.replaceState(null, "", anchor(step));
  draw();
}

function draw() {
  const step = current();
  const round = { ...steps[step].round, moves: moves.slice(0, step) };
  drawFelt({ ...steps[step], table, round }, { you });
  const links = [...byId("moves").querySelectorAll("a")];
  links.forEach((link, index) => {
    link.ariaCurrent = index === step - 1 ? "step" : null;
  });
  byId("moves").scrollTop = (links[step - 1]?.offsetTop ?? 0) - byId("moves").clientHeight / 2;
  setText(
    byId("caption"),
    step ? `${moveSentence(moves[step - 1], end, you)}.` : gettext("Before the first move."),
  );
  setText(byId("remark"), coach?.remarkOn(step - 1) ?? "");
  coach?.show(step);
}

byId("moves").append(
  ...moves.map((move, index) =>
    element("li", {}, element("a", { href: anchor(index + 1) }, moveSentence(move, end, you))),
  ),
);
byId("outcome").append(
  ...resultLines(end, you).map((line) => element("li", {}, ...resultParts(line))),
);

for (const button of document.querySelectorAll(".stepper button")) {
  button.addEventListener("click", () => go(KEYS[button.ariaKeyShortcuts](current())));
}
document.addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(KEYS[event.key](current()));
});
addEventListener("hashchange", () => {
  draw();
  byId("felt").scrollIntoView({ block: "nearest" });
});

draw();
coach = await loadCoach(end, you, go);
draw();
