// The coach's panel on a round's page.

import { byId, element, setText } from "../dom.js";
import { displayName, percent } from "../words.js";
import { drawPlot, swatch } from "./plot.js";
import { callRemark, throwRemark } from "./remarks.js";

export async function loadCoach(round, you, onStep) {
  const panel = byId("coach");
  const response = await fetch(panel.dataset.url).catch(() => null);
  if (!response?.ok) {
    setText(
      byId("method"),
      gettext("The chances could not be loaded. Reload the page to try again."),
    );
    return null;
  }
  const { chances, throws, calls } = await response.json();
  const name = (player) => displayName(round.players[player].name, you);
  const mistakes = throws.filter((verdict) => verdict.cost > 0);
  const remarks = new Map([
    ...throws.map((verdict) => [verdict.move, throwRemark(verdict, round.moves[verdict.move])]),
    ...calls.map((verdict) => [verdict.move, callRemark(verdict)]),
  ]);

  panel.querySelector(".plot").hidden = false;
  const moveCursor = drawPlot(panel.querySelector("svg"), chances, mistakes, onStep);
  const figures = round.players.map(() => element("b"));
  panel
    .querySelector(".legend")
    .append(
      ...figures.map((figure, player) =>
        element("li", {}, swatch(player), ` ${name(player)} `, figure),
      ),
    );
  setText(byId("method"), method(chances, throws, mistakes));
  for (const { move, player } of mistakes) {
    const link = element("a", { href: `#move-${move}` }, name(player));
    byId("slips").append(element("li", {}, link, `: ${remarks.get(move)}`));
    byId("moves").children[move].append(
      element("span", { className: "tag bad" }, gettext("not the best")),
    );
  }

  return {
    remarkOn: (move) => remarks.get(move),
    show(step) {
      moveCursor(step);
      const { players, exact } = chances[step];
      for (const [player, figure] of figures.entries())
        setText(figure, percent(players[player], exact));
    },
  };
}

function method(chances, throws, mistakes) {
  const texts = [
    gettext("These take everyone to throw as well as possible from there on, and nobody to fold."),
  ];
  if (chances.some((each) => !each.exact))
    texts.push(gettext("With more than two players in a betting game, they are estimates."));
  if (mistakes.length) texts.push(gettext("A ring marks a choice that gave some chance away."));
  else if (throws.length) texts.push(gettext("Every choice of dice was the best."));
  return texts.join(" ");
}
