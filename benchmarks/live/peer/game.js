// Poker Dice for a pot, with the default house rules, as a boardgame.io game.

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { strength } from "./hands.js";

const SEATS = [0, 1, 2, 3];
const POSITIONS = [0, 1, 2, 3, 4];
const BUY_IN = 1000;
const STAKE = 1;
const THROWS = 3;

function setup() {
  const G = { round: 0, pot: 0, stacks: SEATS.map(() => BUY_IN), kept: [], throws: 0 };
  deal(G, 0);
  return G;
}

function deal(G, lead) {
  const order = SEATS.map((n) => (lead + n) % SEATS.length).filter((seat) => G.stacks[seat]);
  for (const seat of order) G.stacks[seat] -= STAKE;
  G.round += 1;
  G.pot = STAKE * order.length;
  G.dice = SEATS.map(() => []);
  G.contenders = order;
  G.waiting = [...order];
}

function showDown(G) {
  const strengths = G.contenders.map((seat) => strength(G.dice[seat]));
  const best = Math.max(...strengths);
  const winners = G.contenders.filter((_, n) => strengths[n] === best);
  if (winners.length > 1) {
    G.contenders = winners;
    G.waiting = [...winners];
  } else {
    G.stacks[winners[0]] += G.pot;
    deal(G, winners[0]);
  }
}

function endTurn(G, events) {
  G.kept = [];
  G.throws = 0;
  G.waiting.shift();
  if (!G.waiting.length) showDown(G);
  events.endTurn({ next: String(G.waiting[0]) });
}

function mayKeep(G, keep) {
  return (
    Array.isArray(keep) &&
    keep.length < (G.throws ? POSITIONS.length : 1) &&
    keep.length === POSITIONS.filter((position) => keep.includes(position)).length &&
    G.kept.every((position) => keep.includes(position))
  );
}

function throwDice({ G, events, random }, keep) {
  if (!mayKeep(G, keep)) return INVALID_MOVE;
  const seat = G.waiting[0];
  G.dice[seat] = POSITIONS.map((n) => (keep.includes(n) ? G.dice[seat][n] : random.D6() - 1));
  G.kept = keep;
  G.throws += 1;
  if (G.throws === THROWS) endTurn(G, events);
}

function stand({ G, events }) {
  if (!G.throws) return INVALID_MOVE;
  endTurn(G, events);
}

export const pokerDice = {
  name: "poker-dice",
  setup,
  disableUndo: true,
  moves: { throw: { move: throwDice, client: false }, stand: { move: stand, client: false } },
};
