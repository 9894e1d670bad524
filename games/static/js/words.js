// Numbers, hands and moves in words. Moves are in the past tense, which suits "You" as well as a name.

/** @import { By, HandView, MoveView, RoundView } from "frames" */

/** @type {(text: string, values: object) => string} */
export const fill = (text, values) => interpolate(text, values, true);
/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {string} text */
const uncapitalise = (text) => text.charAt(0).toLowerCase() + text.slice(1);
/**
 * Grouped as the server's pages are. The first use of `Intl` would hold up a slow phone.
 * @param {number} amount
 */
export const chips = (amount) =>
  String(amount).replace(/\B(?=(\d{3})+$)/g, get_format("THOUSAND_SEPARATOR"));
/** @param {number} amount */
export const signed = (amount) => (amount < 0 ? "−" : amount ? "+" : "") + chips(Math.abs(amount));
/** @param {Iterable<string>} dice */
export const diceWords = (dice) => [...dice].join(" ").replaceAll("T", "10");
/** @param {string[]} names */
export const formatList = (names) =>
  names.length < 2
    ? names.join()
    : new Intl.ListFormat(document.documentElement.lang).format(names);
/** @type {(name: string, you: string | null) => string} */
export const displayName = (name, you) => (name === you ? gettext("You") : name);

/** @param {number} count */
export const winsWords = (count) =>
  fill(ngettext("%(count)s win", "%(count)s wins", count), { count });

/** @param {number} chance */
export function percent(chance, exact = true, digits = 0) {
  const figure = chance.toLocaleString(document.documentElement.lang, {
    style: "percent",
    maximumFractionDigits: digits,
  });
  return exact ? figure : fill(gettext("about %(figure)s"), { figure });
}

const ACE = [gettext("ace"), gettext("aces")];
const oneIsAce = !!document.querySelector('[data-game="klondike"]');
export const FACE_ORDER = oneIsAce ? "165432" : "AKQJT9654321"; // Best first.
/** @type {Record<string, string[]>} */
const FACES = {
  A: ACE,
  K: [gettext("king"), gettext("kings")],
  Q: [gettext("queen"), gettext("queens")],
  J: [gettext("jack"), gettext("jacks")],
  T: [gettext("ten"), gettext("tens")],
  9: [gettext("nine"), gettext("nines")],
  1: oneIsAce ? ACE : [gettext("one"), gettext("ones")],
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
const STAKES = {
  win: gettext("Staked %(amount)s on Win"),
  lose: gettext("Staked %(amount)s on Lose"),
  beat_two_aces: gettext("Staked %(amount)s on Beat two aces"),
};
/** @type {Partial<Record<By, string>>} */
const MADE_BY = { clock: gettext("by the clock"), leaving: gettext("on leaving") };

/** @param {string} face */
export const faceWord = (face) => FACES[face][0];
/** @param {string} face */
export const facesWord = (face) => FACES[face][1];

/** @param {HandView} hand */
export function handWords({ kind, faces }) {
  if (!faces) return gettext("no combination");
  const [first, second] = [...faces].map(facesWord);
  return fill(HANDS[kind], { top: faceWord(faces[0]), first, second });
}

/**
 * Short enough for a seat.
 * @param {MoveView} move
 */
export function moveNote(move) {
  if (move.on) return fill(STAKES[move.on], move);
  if (move.do !== "throw") return fill(MOVES[move.do], { amount: move.amount, paid: move.paid });
  return move.keep
    ? fill(gettext("Kept %(count)s"), { count: move.keep.length })
    : gettext("Threw");
}

/**
 * @param {MoveView} move
 * @param {RoundView} round
 * @param {string | null} you
 */
export function moveSentence(move, round, you) {
  const who = displayName(round.players[move.player].name, you);
  const by = MADE_BY[move.by] ? ` (${MADE_BY[move.by]})` : "";
  return `${who} ${move.do === "throw" ? throwWords(move) : uncapitalise(moveNote(move))}${by}`;
}

/** @param {MoveView} move */
function throwWords({ dice = "", keep = [] }) {
  const kept = diceWords(keep.map((position) => dice[position]));
  const thrown = diceWords([...dice].filter((_, position) => !keep.includes(position)));
  const text = kept ? gettext("kept %(kept)s and threw %(thrown)s") : gettext("threw %(thrown)s");
  return fill(text, { kept, thrown });
}
