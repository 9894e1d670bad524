// Which buttons the bar has. A button either has a `move` to send or names an `action`.
// Moves come only from the snapshot's `legal`, so nothing is offered that the rules forbid.

import { defined } from "../assert.js";
import { fill } from "../words.js";

/** @import { Legal, Range } from "frames" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Offer
 * @property {string} key
 * @property {string} label
 * @property {string} [shortcut]
 * @property {{ do: keyof Legal, keep?: number[], amount?: number }} [move]
 * @property {string} [action]
 * @property {boolean} [primary]
 * @property {boolean} [disabled]
 * @property {boolean} [typed] The move's amount comes from the input.
 */

/**
 * @typedef {Offer | false | undefined} MaybeOffer
 * @typedef {Range & { least: Offer[], typed: Offer[], most: Offer[] }} Amounts
 * @typedef {{ buttons: Offer[], amounts?: Amounts | null }} Offers
 */

/** @type {["open" | "bet" | "raise" | "stake", string, string][]} */
const AMOUNTS = [
  ["open", gettext("Open"), gettext("Open for %(amount)s")],
  ["bet", gettext("Bet"), gettext("Bet %(amount)s")],
  ["raise", gettext("Raise"), gettext("Raise %(amount)s")],
  ["stake", gettext("Stake"), gettext("Stake %(amount)s")],
];

/**
 * @param {View} view
 * @param {Set<number> | null} picked
 * @param {number | null} lastStake
 * @returns {Offers}
 */
export function offers(view, picked, lastStake) {
  if (view.yourTurn) return { buttons: moves(view, picked, lastStake), amounts: amounts(view) };
  const buttons = view.table.ending ? afterEnding(view) : whileWaiting(view);
  return { buttons: buttons.filter((offer) => !!offer) };
}

/**
 * @param {View} view
 * @param {Set<number> | null} picked
 * @param {number | null} lastStake
 */
function moves({ options, seat }, picked, lastStake) {
  /** @type {Offer[]} */
  const buttons = [];
  /** @type {(name: keyof Legal, label: string, shortcut: string, more?: Partial<Offer>) => void} */
  const add = (name, label, shortcut, more = {}) => {
    if (options[name]) buttons.push({ key: name, label, shortcut, move: { do: name }, ...more });
  };
  const keep = [...(picked ?? [])].sort();
  const count = 5 - keep.length;
  add("stand", gettext("Stand"), "s", { primary: !count });
  add("throw", throwLabel(picked, count), "t", {
    move: { do: "throw", keep },
    primary: !!count,
    disabled: !count,
  });
  add("fold", gettext("Fold"), "f", options.check && { move: undefined, action: "fold" });
  add("check", gettext("Check"), "c", { primary: true });
  if (options.call) {
    const text =
      options.call.amount === seat?.stack
        ? gettext("Call %(amount)s, all in")
        : gettext("Call %(amount)s");
    add("call", fill(text, options.call), "c", { primary: true });
  }
  const { stake } = options;
  if (stake && lastStake && lastStake >= stake.min && lastStake <= stake.max) {
    const label = fill(gettext("Same stake again: %(amount)s"), { amount: lastStake });
    add("stake", label, "a", { move: { do: "stake", amount: lastStake }, primary: true });
  }
  return buttons;
}

/**
 * @param {Set<number> | null} picked
 * @param {number} count
 */
function throwLabel(picked, count) {
  if (!picked || !count) return gettext("Throw");
  return fill(ngettext("Throw %(count)s die", "Throw %(count)s dice", count), { count });
}

/**
 * @param {View} view
 * @returns {Amounts | null}
 */
function amounts({ options }) {
  const offered = AMOUNTS.find(([name]) => options[name]);
  if (!offered) return null;
  const [name, verb, text] = offered;
  const { min, max } = defined(options[name]);
  /** @type {(key: string, amount: number, shortcut: string) => Offer} */
  const button = (key, amount, shortcut) => ({
    key,
    shortcut,
    label: fill(text, { amount }),
    move: { do: name, amount },
  });
  return {
    min,
    max,
    least: [button("least", min, "l")],
    typed: max > min + 1 ? [{ key: "typed", label: verb, move: { do: name }, typed: true }] : [],
    most: max > min ? [button("most", max, "m")] : [],
  };
}

/**
 * @param {View} view
 * @returns {MaybeOffer[]}
 */
function whileWaiting(view) {
  const { table, seat, options, hosting, canSit, removed, you, inPlay } = view;
  /** @type {(key: string, label: string, primary?: boolean) => Offer} */
  const action = (key, label, primary) => ({ key, label, primary, action: key });
  const remedies = (hosting && view.waiting?.remedies) || [];
  const stays = seat && !seat.leaving && !seat.sitting_out;
  const low = seat?.can_top_up && !inPlay && !view.canTakeOver && seat.stack <= table.buy_in / 2;
  const knockedOut = view.matchBegun && !view.player && !seat?.stack;
  const stuck = stays && !remedies.length && (view.waiting?.stalled || knockedOut);
  const hasRoom = table.status === "waiting" && table.open_seats.length > 0;
  return [
    stays && hasRoom && !stuck && action("invite", gettext("Invite")),
    stuck && action("play_elsewhere", gettext("Play elsewhere")),
    view.canTakeOver && action("take_over", gettext("Take over")),
    remedies.includes("add_bot") && action("add_bot", gettext("Add a bot")),
    remedies.includes("resume") && action("resume", gettext("Resume"), true),
    remedies.includes("start") && action("start", gettext("Start"), !!seat),
    (low || (seat?.can_top_up && !seat.stack)) && action("top_up", gettext("Top up"), !seat.stack),
    seat &&
      !stays &&
      !removed &&
      action("sit_in", seat.leaving ? gettext("Stay") : gettext("Come back"), true),
    !!you && canSit && action("sit", fill(gettext("Sit down for %(buy_in)s"), table), true),
    options.ready && {
      key: "ready",
      label: gettext("Ready"),
      shortcut: "r",
      move: { do: "ready" },
      primary: true,
    },
  ];
}

/**
 * @param {View} view
 * @returns {MaybeOffer[]}
 */
function afterEnding({ table, standings, you, matchBegun }) {
  const played = standings.some((row) => row.name === you);
  const canRematch = matchBegun && played && table.ending !== "admin";
  const label = table.rematch ? gettext("Join the rematch") : gettext("Rematch");
  return [
    standings.length > 0 && { key: "standings", label: gettext("Standings"), action: "standings" },
    { key: "lobby", label: gettext("Lobby"), action: "lobby" },
    canRematch && { key: "rematch", label, action: "rematch", primary: true },
  ];
}
