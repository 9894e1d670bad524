// Making sure that nobody misses their turn: the tab's title and icon, a sound and a notification.

import { findById, setText } from "../dom.js";
import { markTab, usualTitle } from "../tab.js";
import { readStored, writeStored } from "./storage.js";

let signalled = false;
/** @type {AudioContext | null} */
let audio = null;
/** @type {Notification | null} */
let notification = null;

/** @param {boolean} yourTurn */
export function signalTurn(yourTurn) {
  if (yourTurn === signalled) return;
  signalled = yourTurn;
  markTab(yourTurn);
  notification?.close();
  if (yourTurn && readStored("sound", true)) chime();
  if (yourTurn && !document.hasFocus() && globalThis.Notification?.permission === "granted")
    notify();
}

function chime() {
  if (!audio) return;
  for (const [index, pitch] of [660, 880].entries()) {
    const start = audio.currentTime + 0.11 * index;
    const tone = new OscillatorNode(audio, { frequency: pitch });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 0.3);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.3);
  }
}

function notify() {
  try {
    notification = new Notification(gettext("Your turn"), {
      body: usualTitle,
      tag: location.pathname,
    });
    notification.onclick = () => focus();
  } catch {
    navigator.vibrate?.(200); // Android lets only a service worker notify.
  }
}

function drawSettings() {
  setText(
    findById("sound"),
    readStored("sound", true) ? gettext("Mute the sound") : gettext("Turn the sound on"),
  );
  findById("notify").hidden = !isSecureContext || globalThis.Notification?.permission !== "default";
}

// The autoplay policy allows sound only after a user gesture.
for (const type of ["click", "keydown"]) {
  addEventListener(type, () => {
    audio ??= new AudioContext();
    audio.resume();
  });
}
findById("sound").addEventListener("click", () => {
  writeStored("sound", !readStored("sound", true));
  drawSettings();
});
findById("notify").addEventListener("click", () =>
  Notification.requestPermission().then(drawSettings),
);
drawSettings();
