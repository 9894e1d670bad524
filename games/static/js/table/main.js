// The live table. A press becomes a message (`onPress`, `send`) and changes nothing by itself. The
// server answers everybody with a snapshot (`onSnapshot`), and the page is drawn from that (`draw`).

import "./keys.js";
import { defined } from "../assert.js";
import { asElement, findById } from "../dom.js";
import { drawFelt } from "../felt/felt.js";
import { ReconnectingSocket } from "../socket.js";
import { act } from "./actions.js";
import { signalTurn } from "./attention.js";
import { drawBar } from "./bar.js";
import { startChat } from "./chat.js";
import { drawCountdown, setCountdown } from "./countdown.js";
import { checkDice, forgetOldSecrets, seedFor } from "./fair.js";
import { hintWords } from "./hints.js";
import { drawHosting } from "./hosting.js";
import { logRound } from "./log.js";
import { announce, toast } from "./notices.js";
import { drawPanels } from "./panels.js";
import { prompt } from "./prompt.js";
import { closeSheet, selectTab } from "./side.js";
import { drawTitle } from "./title.js";
import { viewOf } from "./view.js";
import { newsForYou } from "./waiting.js";
import { refreshBalance } from "./wallet.js";

/** @import { Frame, Hint, Presence, RoundView, Snapshot } from "frames" */
/** @import { Send } from "./actions.js" */
/** @import { OnPress } from "./bar.js" */
/** @import { View } from "./view.js" */

const LINGER_MS = 5000;

/** @type {{ state: Snapshot, you: string | null, sit: boolean }} */
const opening = JSON.parse(findById("opening").textContent);
const { you } = opening;

/** @type {View} */
let view; // From the latest snapshot.
let justConnected = true; // The next snapshot is the first of a connection.
/** @type {Presence | null} */
let presence = null;
/** @type {Set<number> | null} */
let picked = null; // The positions to keep, while there is such a choice.
/** @type {Hint | null} */
let hint = null;
/** @type {number | null} */
let lastStake = null;
/** @type {RoundView | null} */
let lingering = null; // The last result, shown for a moment into the next round.

const socket = new ReconnectingSocket(`/ws/tables/${opening.state.table.code}/`, {
  beatMs: 3000,
  liveOn: "state",
  onFrame,
  onConnection,
});
const chat = startChat(you, send);

/** @type {Send} */
function send(message) {
  const seeded = ["say", "report", "hint"].includes(message.do) ? {} : { seed: seedFor(view) };
  const sent = socket.send({ ...message, ...seeded });
  if (!sent) toast(gettext("You are not connected, so nothing was sent."));
  return sent;
}

/** @param {Frame} frame */
function onFrame(frame) {
  switch (frame.type) {
    case "hello": // The login may have changed since the page was made.
      justConnected = true;
      return frame.you === you || location.reload();
    case "state":
      return frame.version >= view.version && onSnapshot(frame);
    case "chat":
      return chat.onChat(frame);
    case "reported":
      return toast(gettext("Thank you. The moderators will look at it."));
    case "refused":
      if (frame.id === "say") chat.onRefused();
      // A second click, or one that the clock beat: the page already shows what happened.
      return frame.code === "stale_turn" || toast(frame.message);
    case "presence":
      presence = frame;
      return draw();
    case "hint":
      hint = frame;
      if (hint.turn === view.turn) announce(hintWords(hint, view));
      return draw();
  }
}

function onConnection() {
  if (socket.live && opening.sit && !view.seat) send({ do: "sit" });
  if (socket.live) opening.sit = false;
  askForHint();
  draw();
}

/** @param {Snapshot} snapshot */
function onSnapshot(snapshot) {
  const before = view;
  if (justConnected) forgetOldSecrets(snapshot);
  justConnected = false;
  view = viewOf(snapshot, you);
  const { options, player, round } = view;
  const newDecision = view.turn !== before?.turn || view.yourTurn !== before.yourTurn;
  if (newDecision) {
    picked =
      player && options.throw && options.stand
        ? new Set(player.kept.length < 5 ? player.kept : [])
        : null;
    findById("fold-dialog", HTMLDialogElement).close();
    askForHint();
  }
  lastStake =
    round?.moves.find((move) => move.do === "stake" && round.players[move.player].name === you)
      ?.amount ?? lastStake;
  if (round?.finished && !before?.round?.finished) linger(round);
  if (before) refreshBalance(before, view);
  const notice = before && newsForYou(before, view);
  if (notice) toast(notice);
  if (view.table.ending && !before?.table.ending) selectTab("standings");
  if (view.yourTurn && !before?.yourTurn && !document.activeElement?.matches("input")) closeSheet();

  setCountdown(view);
  logRound(round, you, !!before);
  checkDice(view);
  signalTurn(view.yourTurn);
  draw();
  const news = (newDecision && view.yourTurn) || view.table.ending !== before?.table.ending;
  if (before && news) announce(prompt(view, picked).join(". "));
}

function draw() {
  const { live } = socket;
  const locked = picked ? view.options.throw?.locked : [];
  drawTitle(view, live);
  drawFelt(view, { you, here: presence?.here, picked, locked, onPick, lingering });
  drawBar(view, { picked, hint, lastStake, live, onPress });
  drawPanels(view, presence);
  drawHosting(view, send);
  drawCountdown();
}

/** @param {number} position */
function onPick(position) {
  if (!picked?.delete(position)) picked?.add(position);
  draw();
}

/** @type {OnPress} */
function onPress({ move, action }) {
  if (!move) return act(defined(action), view, send);
  if (move.do === "ready") lingering = null;
  const on = view.options.stake?.on && findById("spot", HTMLSelectElement).value;
  send({ ...move, on, turn: view.turn });
}

function askForHint() {
  const decides = view.options.stand || view.options.fold || view.options.stake?.on;
  if (view.table.hints && decides && socket.live) send({ do: "hint", turn: view.turn });
}

/** @param {RoundView} round */
function linger(round) {
  lingering = round;
  setTimeout(() => {
    if (lingering === round) lingering = null;
    draw();
  }, LINGER_MS);
}

document.addEventListener("click", ({ target }) => {
  const button = asElement(target, Element).closest("[data-action]");
  if (!(button instanceof HTMLElement)) return;
  button.closest("details")?.removeAttribute("open");
  act(defined(button.dataset.action), view, send);
});

selectTab(opening.sit || opening.state.seats.some((seat) => seat.name === you) ? "log" : "rules");
onSnapshot(opening.state);
