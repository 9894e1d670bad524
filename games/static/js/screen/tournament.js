// A tournament's big screen: the QR code, then the live tables beside it, and then the podium.

import { defined } from "../assert.js";
import { find, findById, setText, showText } from "../dom.js";
import { showDue } from "../tournament/due.js";
import { follow } from "../tournament/follow.js";
import { drawPodium, placesOf } from "../tournament/places.js";
import { cancelledWords, isOver, playersWords, stageWords } from "../tournament/words.js";
import { fetchAgain, showConnection, showStandings } from "./screen.js";

/** @import { Following } from "frames" */

const PAGE_MS = 20_000;
const LAST_THROW_MS = 6000; // The final stays for this long before the podium.

const tiles = findById("tiles");
/** @type {Following} */
let latest = JSON.parse(findById("opening").textContent);

/** @param {Following} frame */
function onChange(frame) {
  const justWon = frame.tournament.status === "finished" && !isOver(latest.tournament);
  latest = frame;
  if (justWon) setTimeout(draw, LAST_THROW_MS);
  else draw();
}

function draw() {
  const { tournament, players } = latest;
  const places = placesOf(latest);
  setText(find(document, "h1"), tournament.name);
  setText(findById("players"), playersWords(players));
  setText(findById("progress"), stageWords(tournament));
  setText(findById("unit"), places[0]?.place ? gettext("Points") : "");
  showText(findById("cancelled"), cancelledWords(tournament));
  findById("invitation").hidden = !tournament.entry_open;
  showDue(latest);
  showStandings(places);
  drawPodium(tournament);
}

/** The club may have replaced its link. */
async function renewInvitation() {
  const fresh = latest.tournament.entry_open && (await fetchAgain());
  if (fresh) findById("invitation").replaceChildren(...find(fresh, "#invitation").childNodes);
}

draw();
follow(`/ws/screens/${defined(tiles.dataset.code)}/`, onChange, showConnection);
setInterval(() => {
  draw();
  renewInvitation();
}, PAGE_MS);
