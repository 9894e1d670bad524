// How a finished round came out, in words.

import { element } from "../dom.js";
import { capitalise, chips, displayName, faceWord, fill, formatList, handWords } from "../words.js";

const OUTCOMES = {
  won: gettext("Won %(amount)s"),
  lost: gettext("Lost %(amount)s"),
  lost_tie: gettext("Tie: the bank wins"),
  pushed: gettext("Tie: stake returned"),
};

export const outcomeWords = (stake) => fill(OUTCOMES[stake.outcome], stake);

/** A line of the result, as the children of a list's item. */
export const resultParts = ({ what, why }) => [element("b", {}, `${what}.`), ` ${why}`];

/** How a finished round came out, as `{ what, why }` for each pot. Each stake's also has `staker`. */
export function resultLines(round, you) {
  if (round.void) {
    return [{ what: gettext("This round is void"), why: gettext("Every stack went back.") }];
  }
  const name = (player) => displayName(round.players[player].name, you);
  const lines = round.stakes.length ? bankLines(round, name) : potLines(round.pots, name);
  if (round.returned) {
    const { player, amount } = round.returned;
    const what = fill(gettext("%(who)s took back %(amount)s"), { who: name(player), amount });
    lines.push({ what, why: gettext("Nobody matched it.") });
  }
  return lines;
}

function potLines(pots, name) {
  return pots.map((pot, index) => {
    const values = {
      who: formatList(pot.winners.map((winner) => name(winner.player))),
      amount: chips(pot.amount),
    };
    values.pot = values.amount;
    if (pots.length > 1) {
      const text = index
        ? gettext("a side pot of %(amount)s")
        : gettext("the main pot of %(amount)s");
      values.pot = fill(text, values);
    }
    const text =
      pot.winners.length > 1 ? gettext("%(who)s split %(pot)s") : gettext("%(who)s won %(pot)s");
    return { what: fill(text, values), why: whyWon(pot, index) };
  });
}

function whyWon({ hand, beaten, kicker, winners, rerolled }, index) {
  if (!hand)
    return index ? gettext("Nobody else was in for it.") : gettext("All the others folded.");
  const values = { hand: handWords(hand), beaten: beaten && handWords(beaten) };
  let text = gettext("%(hand)s beat %(beaten)s.");
  if (winners.length > 1) {
    text = gettext("They tied with %(hand)s.");
  } else if (kicker) {
    values.kicker = faceWord(kicker);
    text = gettext("%(hand)s each, and the %(kicker)s decided.");
  }
  const why = capitalise(fill(text, values));
  return rerolled ? `${gettext("A tie was thrown again.")} ${why}` : why;
}

function bankLines({ players, stakes, banker }, name) {
  const net = (player) => {
    const chipsWon = players[player].net;
    let text =
      chipsWon > 0 ? gettext("%(who)s won %(amount)s") : gettext("%(who)s lost %(amount)s");
    if (!chipsWon) text = gettext("%(who)s broke even");
    return fill(text, { who: name(player), amount: chips(Math.abs(chipsWon)) });
  };
  const bank = handWords(players[banker].hand);
  const why = (stake) =>
    stake.outcome === "won" || stake.outcome === "lost"
      ? capitalise(
          fill(gettext("%(hand)s against %(bank)s."), {
            hand: handWords(players[stake.player].hand),
            bank,
          }),
        )
      : `${outcomeWords(stake)}.`;
  return [
    { what: net(banker), why: fill(gettext("The bank had %(bank)s."), { bank }) },
    ...stakes.map((stake) => ({
      staker: players[stake.player].name,
      what: net(stake.player),
      why: why(stake),
    })),
  ];
}
