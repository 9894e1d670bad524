// A tournament's standings, and its podium.

import { drawList, find, findById, setText } from "../dom.js";
import { makePerson } from "../felt/seats.js";
import { drawPlaces } from "../standings.js";
import { chips, fill } from "../words.js";
import { finalBegun, playersWords } from "./words.js";

/** @import { EntrantView, Following, Out, TournamentView } from "frames" */

const PODIUM = 3;

/** @type {Record<Out, string>} */
// Translators: Tiny marks beside a player in the standings.
const OUT = { withdrew: gettext("withdrew"), idle: gettext("away"), removed: gettext("removed") };

/**
 * Nobody has a place until somebody has scored.
 * @param {Following} frame
 */
export function placesOf({ tournament, you }) {
  const { standings, status, tables } = tournament;
  // The final orders its players, whatever their points.
  const finalists = finalBegun(tournament) ? tables[0].players : [];
  const scored = status === "finished" || standings.some((row) => row.points);
  const beyond = you && you.place > standings.length ? [you] : [];
  return [...standings, ...beyond].map((row) => ({
    name: row.name,
    place: scored ? row.place : 0,
    score: scored ? String(row.points) : "",
    note: finalists.includes(row.name) && !row.out ? gettext("finalist") : note(row),
    out: !!row.out,
  }));
}

/** @param {EntrantView} row */
function note({ out, program, guest }) {
  if (out) return OUT[out];
  if (program) return gettext("program");
  return guest ? gettext("guest") : "";
}

/** @param {Following} frame */
export function drawStandings(frame) {
  const panel = findById("places");
  const places = placesOf(frame);
  const title = places[0]?.place ? gettext("Standings, in points") : playersWords(frame.players);
  setText(find(panel, "h2"), title);
  drawPlaces(find(panel, "ol"), places, frame.you?.name);
}

/** @param {TournamentView} tournament */
export function drawPodium({ status, standings }) {
  const podium = findById("podium");
  podium.hidden = status !== "finished";
  if (podium.hidden) return;
  const title = fill(gettext("%(name)s wins the tournament"), standings[0]);
  setText(find(podium, "h2"), title);
  const rows = standings.slice(0, PODIUM).map((row) => ({ ...row, key: row.name }));
  /** @param {EntrantView} row */
  const make = (row) => makePerson("standing", row.name);
  drawList(find(podium, "ol"), rows, make, (node, { name, place, prize }) => {
    const won = fill(ngettext("%(count)s chip", "%(count)s chips", prize), { count: chips(prize) });
    node.dataset.rank = String(place);
    find(node, ".crown").hidden = place > 1;
    setText(find(node, ".name"), name);
    setText(find(node, ".rank"), place);
    setText(find(node, ".score span"), prize ? won : "");
  });
}
