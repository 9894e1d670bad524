// Runs before a page's own scripts, and measures from inside it.

const FRAME_MS = 1000 / 60;
const nextFrame = () => new Promise(requestAnimationFrame);

let snapshots = 0;
const heard = new Promise((resolve) => {
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => {
        if (data.includes('"round":')) snapshots++;
        resolve();
      });
    }
  };
});

const mayThrow = (button) =>
  /^\s*Throw/.test(button.textContent) &&
  !button.matches(":disabled, [aria-disabled=true]") &&
  button.checkVisibility();
const throwButton = () => [...document.querySelectorAll("button")].find(mayThrow);

// The milliseconds until the socket has spoken and there is a button to throw with.
window.playable = heard.then(async () => {
  while (!throwButton()) await nextFrame();
  return performance.now();
});

window.throwButtonCentre = () => {
  throwButton().scrollIntoView({ block: "nearest", behavior: "instant" });
  const { x, y, width, height } = throwButton().getBoundingClientRect();
  return [x + width / 2, y + height / 2];
};

// The frames that the main thread misses from the next press on: until the frame that draws the
// server's answer is done, and after it.
window.countDroppedFrames = async (milliseconds) => {
  await new Promise((resolve) => addEventListener("pointerdown", resolve, { once: true }));
  const unanswered = snapshots;
  const start = await nextFrame();
  const dropped = [0, 0];
  let [last, drawn] = [start, false];
  while (last - start < milliseconds) {
    const drawing = snapshots > unanswered;
    const now = await nextFrame();
    dropped[Number(drawn)] += Math.max(0, Math.round((now - last) / FRAME_MS) - 1);
    [last, drawn] = [now, drawing];
  }
  if (!drawn) throw new Error("The throw was not answered.");
  return dropped;
};
