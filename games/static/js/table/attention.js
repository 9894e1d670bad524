// Making sure that nobody misses their turn: the tab's title and icon, a sound and a notification.

import { byId, setText } from "../dom.js";
import { markTab, usualTitle } from "../tab.js";
import { recall, remember } from "./memory.js";

let calling = false;
let audio = null;
let notification = null;

export function callPlayer(yourTurn) {
  if (yourTurn === calling) return;
  calling = yourTurn;
  markTab(yourTurn);
  notification?.close();
  if (yourTurn && recall("sound", true)) chime();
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
    byId("sound"),
    recall("sound", true) ? gettext("Mute the sound") : gettext("Turn the sound on"),
  );
  byId("notify").hidden = !isSecureContext || globalThis.Notification?.permission !== "default";
}

// A page may make a sound only after it has been touched.
for (const type of ["click", "keydown"]) {
  addEventListener(type, () => {
    audio ??= new AudioContext();
    audio.resume();
  });
}
byId("sound").addEventListener("click", () => {
  remember("sound", !recall("sound", true));
  drawSettings();
});
byId("notify").addEventListener("click", () => Notification.requestPermission().then(drawSettings));
drawSettings();
