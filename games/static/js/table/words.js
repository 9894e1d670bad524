// Hands, moves and results in words. All in the past tense, which suits "You" as well as a name.

export const fill = (text, values) => interpolate(text, values, true);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const chips = (amount) => amount.toLocaleString(document.documentElement.lang);
export const signed = (amount) => (amount < 0 ? "−" : amount ? "+" : "") + chips(Math.abs(amount));
export const spoken = (dice) => [...dice].join(" ").replaceAll("T", "10");
export const listed = (names) => new Intl.ListFormat(document.documentElement.lang).format(names);
export const called = (name, you) => (name === you ? gettext("You") : name);

const ACE = [gettext("ace"), gettext("aces")];
const FACES = {
  A: ACE,
  K: [gettext("king"), gettext("kings")],
  Q: [gettext("queen"), gettext("queens")],
  J: [gettext("jack"), gettext("jacks")],
  T: [gettext("ten"), gettext("tens")],
  9: [gettext("nine"), gettext("nines")],
  1: ACE,
  6: [gettext("six"), gettext("sixes")],
  5: [gettext("five"), gettext("fives")],
  4: [gettext("four"), gettext("fours")],
  3: [gettext("three"), gettext("threes")],
  2: [gettext("two"), gettext("twos")],
};
const HANDS = {
  five_of_a_kind: gettext("five %(first)s"),
  four_of_a_kind: gettext("four %(first)s"),
  full_house: gettext("%(first)s full of %(second)s"),
  straight: gettext("a straight to the %(top)s"),
  three_of_a_kind: gettext("three %(first)s"),
  two_pairs: gettext("%(first)s and %(second)s"),
  one_pair: gettext("a pair of %(first)s"),
  high_die: gettext("%(top)s high"),
};
const MOVES = {
  stand: gettext("Stood"),
  open: gettext("Opened for %(amount)s"),
  check: gettext("Checked"),
  bet: gettext("Bet %(amount)s"),
  call: gettext("Called %(paid)s"),
  raise: gettext("Raised %(amount)s"),
  fold: gettext("Folded"),
  stake: gettext("Staked %(amount)s"),
};
const MADE_BY = { clock: gettext("by the clock"), leaving: gettext("on leaving") };
const OUTCOMES = {
  won: gettext("Won %(amount)s"),
  lost: gettext("Lost %(amount)s"),
  lost_tie: gettext("Tie: the bank wins"),
  pushed: gettext("Tie: stake returned"),
};

export const faceWord = (face) => FACES[face][0];
export const facesWord = (face) => FACES[face][1];
export const outcomeWords = (stake) => fill(OUTCOMES[stake.outcome], stake);

export function handWords({ kind, faces }) {
  if (!faces) return gettext("no combination");
  const [first, second] = [...faces].map(facesWord);
  return fill(HANDS[kind], { top: faceWord(faces[0]), first, second });
}

/** Short enough for a seat. */
export function moveNote(move) {
  if (move.do !== "throw") return fill(MOVES[move.do], move);
  return move.keep
    ? fill(gettext("Kept %(count)s"), { count: move.keep.length })
    : gettext("Threw");
}

export function moveSentence(move, round, you) {
  const who = called(round.players[move.player].name, you);
  const by = MADE_BY[move.by] ? ` (${MADE_BY[move.by]})` : "";
  return `${who} ${move.do === "throw" ? throwWords(move) : moveNote(move).toLowerCase()}${by}`;
}

function throwWords({ dice, keep = [] }) {
  const kept = spoken(keep.map((position) => dice[position]));
  const thrown = spoken([...dice].filter((_, position) => !keep.includes(position)));
  const text = kept ? gettext("kept %(kept)s and threw %(thrown)s") : gettext("threw %(thrown)s");
  return fill(text, { kept, thrown });
}

/** How a finished round came out, as `{ what, why }` for each pot. Each stake's also has `staker`. */
export function resultLines(round, you) {
  if (round.void) {
    return [{ what: gettext("This round is void"), why: gettext("Every stack went back.") }];
  }
  const name = (player) => called(round.players[player].name, you);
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
      who: listed(pot.winners.map((winner) => name(winner.player))),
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
  const why = capital(fill(text, values));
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
      ? capital(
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

export function clockWords(seconds) {
  return seconds ? fill(gettext("%(seconds)s seconds"), { seconds }) : gettext("No clock");
}

/** The table's own terms, which the host can change while the page is open. */
export function termsSentence({ rounds, seconds, buy_in, hints }) {
  const game = rounds
    ? ngettext(
        "A match of %(rounds)s round, for a buy-in of %(buy_in)s.",
        "A match of %(rounds)s rounds, for a buy-in of %(buy_in)s.",
        rounds,
      )
    : gettext("An open table, for a buy-in of %(buy_in)s. Come and go between rounds.");
  const clock = seconds
    ? gettext("You have %(seconds)s seconds to decide.")
    : gettext("There is no clock.");
  const hinted = hints
    ? gettext("Live hints are on, so these rounds stay off the leaderboard.")
    : "";
  return fill(`${game} ${clock} ${hinted}`, { rounds, seconds, buy_in });
}
