// How a finished round came out, in words.

import { defined } from "../assert.js";
import { element } from "../dom.js";
import { capitalise, chips, displayName, faceWord, fill, formatList, handWords } from "../words.js";

/** @import { PotView, RoundView, Stake } from "frames" */

/** @typedef {{ what: string, why: string, staker?: string }} ResultLine */

const TIES = {
  lost_tie: gettext("Tie: the bank wins."),
  pushed: gettext("Tie: stake returned."),
};

const AGAINST = {
  win: gettext("%(hand)s against %(bank)s."),
  lose: gettext("%(hand)s against %(bank)s, with the stake on Lose."),
  beat_two_aces: gettext("%(hand)s, with the stake on Beat two aces."),
};

/**
 * A line of the result, as the children of a list's item.
 * @param {ResultLine} line
 */
export const resultParts = ({ what, why }) => [element("b", {}, `${what}.`), ` ${why}`];

/**
 * A line for each pot, or for the bank and each stake.
 * @param {RoundView} round
 * @param {string | null} you
 * @returns {ResultLine[]}
 */
export function resultLines(round, you) {
  if (round.void) {
    return [{ what: gettext("This round is void"), why: gettext("Every stack went back.") }];
  }
  /** @param {number} player */
  const name = (player) => displayName(round.players[player].name, you);
  const lines = round.stakes?.length ? bankLines(round, name) : potLines(defined(round.pots), name);
  if (round.returned) {
    const { player, amount } = round.returned;
    const what = fill(gettext("%(who)s took back %(amount)s"), { who: name(player), amount });
    lines.push({ what, why: gettext("Nobody matched it.") });
  }
  return lines;
}

/**
 * Each stake's outcome is on its own seat, so the felt needs only yours and the bank's.
 * @param {RoundView} round
 * @param {string | null} you
 */
export function linesFor(round, you) {
  const lines = resultLines(round, you);
  return [...lines.filter((line) => line.staker === you), ...lines.filter((line) => !line.staker)];
}

/**
 * @param {PotView[]} pots
 * @param {(player: number) => string} name
 */
function potLines(pots, name) {
  return pots.map((pot, index) => {
    const values = {
      who: formatList(pot.winners.map((winner) => name(winner.player))),
      amount: chips(pot.amount),
      pot: chips(pot.amount),
    };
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

/**
 * @param {PotView} pot
 * @param {number} index
 */
function whyWon({ hand, beaten, kicker, winners, rerolled }, index) {
  if (!hand)
    return index ? gettext("Nobody else was in for it.") : gettext("All the others folded.");
  const values = {
    hand: handWords(hand),
    beaten: beaten && handWords(beaten),
    kicker: kicker && faceWord(kicker),
  };
  let text = gettext("%(hand)s beat %(beaten)s.");
  if (winners.length > 1) {
    text = gettext("They tied with %(hand)s.");
  } else if (kicker) {
    text = gettext("%(hand)s each, and the %(kicker)s decided.");
  }
  const why = capitalise(fill(text, values));
  return rerolled ? `${gettext("A tie was thrown again.")} ${why}` : why;
}

/**
 * @param {RoundView} round
 * @param {(player: number) => string} name
 */
function bankLines(round, name) {
  const { players, stakes = [] } = round;
  const banker = defined(round.banker);
  /** @param {number} player */
  const net = (player) => {
    const chipsWon = defined(players[player].net);
    let text =
      chipsWon > 0 ? gettext("%(who)s won %(amount)s") : gettext("%(who)s lost %(amount)s");
    if (!chipsWon) text = gettext("%(who)s broke even");
    return fill(text, { who: name(player), amount: chips(Math.abs(chipsWon)) });
  };
  const bank = handWords(defined(players[banker].hand));
  /** @param {Stake} stake */
  const why = (stake) => {
    if (stake.outcome !== "won" && stake.outcome !== "lost") return TIES[stake.outcome];
    const hand = handWords(defined(players[stake.player].hand));
    return capitalise(fill(AGAINST[stake.on ?? "win"], { hand, bank }));
  };
  return [
    { what: net(banker), why: fill(gettext("The bank had %(bank)s."), { bank }) },
    ...stakes.map((stake) => ({
      staker: players[stake.player].name,
      what: net(stake.player),
      why: why(stake),
    })),
  ];
}
