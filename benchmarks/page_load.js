// Runs before a page's own scripts, and measures from inside it.

const FRAME_MS = 1000 / 60;
const nextFrame = () => new Promise(requestAnimationFrame);

const heard = new Promise((resolve) => {
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", resolve, { once: true });
    }
  };
});

const mayThrow = (button) =>
  /^\s*Throw/.test(button.textContent) &&
  !button.matches(":disabled, [aria-disabled=true]") &&
  button.checkVisibility();

// The milliseconds until the socket has spoken and there is a button to throw with.
window.playable = heard.then(async () => {
  while (![...document.querySelectorAll("button")].some(mayThrow)) await nextFrame();
  return performance.now();
});

// The frames that the main thread misses, from the next click on.
window.countDroppedFrames = async (milliseconds) => {
  await new Promise((resolve) => addEventListener("pointerdown", resolve, { once: true }));
  const start = await nextFrame();
  let [last, dropped] = [start, 0];
  while (last - start < milliseconds) {
    const now = await nextFrame();
    dropped += Math.max(0, Math.round((now - last) / FRAME_MS) - 1);
    last = now;
  }
  return dropped;
};
