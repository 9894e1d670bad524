// The live table: frames come in, and the page is drawn from the latest snapshot.

import "./keys.js";
import { act, drawActions } from "./actions.js";
import { callPlayer } from "./attention.js";
import { drawBar } from "./bar.js";
import { startChat } from "./chat.js";
import { drawCountdown, setCountdown } from "./countdown.js";
import { byId, setText, showText } from "./dom.js";
import { forgetOldSecrets, seedFor, watchDice } from "./fair.js";
import { drawFelt } from "./felt.js";
import { hintWords } from "./hints.js";
import { drawHosting } from "./hosting.js";
import { announce, logRound } from "./log.js";
import { offers } from "./offers.js";
import { prompt } from "./prompt.js";
import { closeSheet, drawStandings, selectTab } from "./side.js";
import { situation } from "./situation.js";
import { TableSocket } from "./socket.js";
import { chips, fill, termsSentence } from "./words.js";

const LINGER_MS = 5000;
const TOAST_MS = 6000;

const opening = JSON.parse(byId("opening").textContent);
const { you } = opening;

let now; // The latest snapshot, and where the viewer stands in it.
let greeted = true; // The next snapshot is the first of a connection.
let presence = null;
let picked = null; // The positions to keep, while there is such a choice.
let hint = null;
let lastStake = null;
let lingering = null; // A result that may not have been read yet.
let toastTimer;

const socket = new TableSocket(opening.state.table.code, { onFrame, onChange: onConnection });
const chat = startChat(you, send);

function send(message) {
  const seeded = ["say", "report", "hint"].includes(message.do) ? {} : { seed: seedFor(now) };
  const sent = socket.send({ ...message, ...seeded });
  if (!sent) toast(gettext("You are not connected, so nothing was sent."));
  return sent;
}

function onFrame(frame) {
  switch (frame.type) {
    case "hello": // The login may have changed since the page was made.
      greeted = true;
      return frame.you === you || location.reload();
    case "state":
      return frame.version >= now.version && onState(frame);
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
      if (hint.turn === now.turn) announce(hintWords(hint, now));
      return draw();
  }
}

function onConnection() {
  if (socket.live && opening.sit && !now.seat) send({ do: "sit" });
  if (socket.live) opening.sit = false;
  askForHint();
  draw();
}

function onState(state) {
  const before = now;
  if (greeted) forgetOldSecrets(state);
  greeted = false;
  now = situation(state, you);
  const { options, player, round } = now;
  const newDecision = now.turn !== before?.turn || now.yourTurn !== before.yourTurn;
  if (newDecision) {
    picked =
      options.throw && options.stand ? new Set(player.kept.length < 5 ? player.kept : []) : null;
    byId("fold-dialog").close();
    askForHint();
  }
  lastStake =
    round?.moves.find((move) => move.do === "stake" && round.players[move.player].name === you)
      ?.amount ?? lastStake;
  if (round?.finished && !before?.round?.finished) linger(round);
  if (before && walletMoved(before)) showBalance();
  if (now.table.ending && !before?.table.ending) selectTab("standings");
  if (now.yourTurn && !before?.yourTurn && !document.activeElement.matches("input")) closeSheet();

  setCountdown(now);
  logRound(round, you, !!before);
  watchDice(now);
  callPlayer(now.yourTurn);
  draw();
  const news = (newDecision && now.yourTurn) || now.table.ending !== before?.table.ending;
  if (before && news) announce(prompt(now, picked).join(". "));
}

function draw() {
  const { table, options, seats, inPlay } = now;
  const locked = picked ? options.throw.locked : [];
  drawFelt(now, { you, here: presence?.here, picked, locked, onPick, lingering });

  const [headline, detail] = prompt(now, picked);
  setText(byId("headline"), headline);
  setText(byId("detail"), detail);
  byId("break").hidden = inPlay || !now.seat || table.status !== "playing";
  showText(byId("hint"), now.yourTurn && hint?.turn === now.turn ? hintWords(hint, now) : "");
  byId("act").classList.toggle("yours", now.yourTurn);
  if (byId("join")) byId("join").hidden = !now.canSit;
  drawBar(offers(now, picked, lastStake), { turn: now.turn, enabled: socket.live, onPress });

  byId("connection").dataset.live = socket.live;
  setText(byId("connection"), socket.live ? gettext("Live") : gettext("Connecting…"));
  const seated = seats.map((seat) => seat.name);
  const count = presence
    ? presence.guests + presence.here.filter((name) => !seated.includes(name)).length
    : 0;
  showText(byId("watching"), count ? fill(gettext("%(count)s watching"), { count }) : "");
  for (const line of document.querySelectorAll("[data-terms]")) setText(line, termsSentence(table));
  drawActions(now);
  drawHosting(now, send);
  drawStandings(now);
  drawCountdown();
}

function onPick(position) {
  if (!picked.delete(position)) picked.add(position);
  draw();
}

function onPress({ move, action }) {
  if (!move) return act(action, now, send);
  if (move.do === "ready") lingering = null;
  send({ ...move, turn: now.turn });
}

function askForHint() {
  const decides = now.options.stand || now.options.fold;
  if (now.table.hints && decides && socket.live) send({ do: "hint", turn: now.turn });
}

function linger(round) {
  lingering = round;
  setTimeout(() => {
    if (lingering === round) lingering = null;
    draw();
  }, LINGER_MS);
}

function toast(text) {
  showText(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => showText(byId("toast"), ""), TOAST_MS);
}

function walletMoved(before) {
  const bought = ({ standings }) => standings.find((row) => row.name === you)?.bought;
  return !now.seat !== !before.seat || bought(now) !== bought(before);
}

async function showBalance() {
  const response = await fetch(byId("stage").dataset.balance).catch(() => null);
  if (response?.ok && !response.redirected)
    setText(byId("balance"), chips((await response.json()).balance));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (!button) return;
  button.closest("details")?.removeAttribute("open");
  act(button.dataset.action, now, send);
});

selectTab(opening.sit || opening.state.seats.some((seat) => seat.name === you) ? "log" : "rules");
onState(opening.state);
