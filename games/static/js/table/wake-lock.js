// Keeps the screen awake while there is play to follow, where the browser can.

let wanted = false;
/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;

/** @param {boolean} awake */
export function keepAwake(awake) {
  wanted = awake;
  if (!("wakeLock" in navigator)) return;
  if (wanted && !document.hidden) {
    lock ??= navigator.wakeLock.request("screen").catch(() => null); // Refused on a low battery.
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}

// The browser takes the lock back whenever the page is hidden.
document.addEventListener("visibilitychange", () => keepAwake(wanted));
