// One seat on the felt: who it is, their dice, and what they last did.

import { defined } from "../assert.js";
import { asElement, drawList, find, findById, setText, showText } from "../dom.js";
import { capitalise, chips, displayName, handWords, moveNote, signed } from "../words.js";
import { drawSeatDice } from "./dice.js";
import { outcomeWords } from "./results.js";

/** @import { PlayerView, SeatView } from "frames" */
/** @import { FeltView, Viewer } from "./felt.js" */

/**
 * @typedef {Pick<SeatView, "seat" | "name" | "stack"> & Partial<SeatView> & SeatInRound} FeltSeat
 * @typedef {{ key: string, number: number, player?: PlayerView, moving: boolean, gone?: boolean }} SeatInRound
 */

/** @type {Record<string, string>} */
const LEVELS = { easy: gettext("easy"), steady: gettext("steady"), sharp: gettext("sharp") };

/**
 * Everyone to draw, round the table from `you`: those seated, and any who played and left.
 * @param {FeltView} view
 * @param {string | null} you
 * @returns {FeltSeat[]}
 */
export function seatsToDraw({ table, seats, round, legal, standings = [] }, you) {
  const players = round?.players ?? [];
  const gone = players
    .filter(
      (player) => !seats.some((seat) => seat.seat === player.seat || seat.name === player.name),
    )
    .map(({ seat, name }) => {
      const stack = standings.find((row) => row.name === name)?.chips ?? 0;
      return { seat, name, stack, gone: true };
    });
  const all = [...seats.filter((seat) => seat.seat < table.seats || seat.name === you), ...gone]
    .map((seat) => {
      const number = players.findIndex((player) => player.name === seat.name);
      const moving = seat.seat in legal && !round?.finished;
      return { ...seat, key: seat.name, number, player: players[number], moving };
    })
    .sort((one, other) => one.seat - other.seat);
  const first = Math.max(
    0,
    all.findIndex((seat) => seat.name === you),
  );
  return [...all.slice(first), ...all.slice(0, first)];
}

/**
 * @param {HTMLElement} list
 * @param {FeltSeat[]} seats
 * @param {FeltView} view
 * @param {Viewer} viewer
 */
export function drawSeats(list, seats, view, viewer) {
  drawList(list, seats, makeSeat, (node, seat) => drawSeat(node, seat, view, viewer));
}

/** @param {FeltSeat} seat */
function makeSeat({ name, bot }) {
  const node = asElement(
    find(findById("seat", HTMLTemplateElement).content, ".seat").cloneNode(true),
  );
  const avatar = find(node, ".avatar");
  avatar.textContent = bot ? "⚄" : name[0].toUpperCase();
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7);
  avatar.style.setProperty("--hue", String(hue));
  return node;
}

/**
 * @param {HTMLElement} node
 * @param {FeltSeat} seat
 * @param {FeltView} view
 * @param {Viewer} viewer
 */
function drawSeat(node, seat, view, { you, here }) {
  const { player } = seat;
  /** @param {string} name */
  const part = (name) => find(node, `.${name}`);
  const away = !!here && !seat.bot && !seat.gone && seat.name !== you && !here.includes(seat.name);
  node.classList.toggle("moving", seat.moving);
  node.classList.toggle("won", !!player?.won);
  setText(part("name"), displayName(seat.name, you));
  showText(part("mark"), mark(seat, view, away));
  setText(find(part("stack"), "span"), chips(seat.stack));
  setText(part("hand"), player?.hand ? capitalise(handWords(player.hand)) : "");
  setText(part("note"), note(seat, view));
  part("paid").hidden = !player?.paid || !!view.round?.finished;
  setText(part("amount"), player?.paid ?? "");
  part("clock").hidden = !seat.moving || typeof view.due_in !== "number";
  drawSeatDice(part("dice"), player, view.round);
}

/**
 * @param {FeltSeat} seat
 * @param {FeltView} view
 * @param {boolean} away
 */
function mark(seat, { table, round }, away) {
  const banks = seat.number === round?.banker;
  const marks = [banks && gettext("bank"), away && gettext("away")].filter(Boolean);
  if (marks.length) return marks.join(", ");
  if (seat.name === table.host && !table.started) return gettext("host");
  return seat.level ? LEVELS[seat.level] : "";
}

/**
 * @param {FeltSeat} seat
 * @param {FeltView} view
 */
function note(seat, { table, round }) {
  const { player } = seat;
  if (player && round?.finished && !round.void) {
    const stake = round.stakes?.find((each) => each.player === seat.number);
    const result = stake ? outcomeWords(stake) : signed(defined(player.net));
    if (seat.gone && !table.ending) return `${result} · ${gettext("left")}`;
    return seat.ready ? `${result} ✓` : result;
  }
  if (player?.folded) return gettext("Folded");
  if (seat.leaving) return gettext("Leaving");
  if (seat.moving) return gettext("To move");
  if (seat.sitting_out) return gettext("Sitting out");
  if (!player) return seat.stack ? (round ? gettext("Next round") : "") : gettext("No chips");
  if (!seat.stack) return gettext("All in");
  const last = round?.moves.findLast((move) => move.player === seat.number);
  return last ? moveNote(last) : "";
}
