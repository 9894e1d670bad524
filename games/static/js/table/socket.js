// The connection to a table, which mends itself.

const SILENCE_MS = 9000; // The server beats every three seconds.
const MAX_WAIT_MS = 5000;
const AT_A_LIMIT = [4009, 4029]; // Close codes: too many sockets, and flooding.

export class TableSocket {
  live = false;
  #socket;
  #heard = 0;
  #failures = 0;
  #retry;

  constructor(code, { onFrame, onConnection }) {
    this.url = `${location.origin.replace("http", "ws")}/ws/tables/${code}/`;
    this.onFrame = onFrame;
    this.onConnection = onConnection;
    this.#open();
    setInterval(() => this.#dropIfSilent(), 1000);
    addEventListener("online", () => this.#wake());
    addEventListener("offline", () => this.#drop());
    document.addEventListener("visibilitychange", () => this.#wake());
  }

  /** Nothing is ever queued: by the time it went, it would answer a table that has moved on. */
  send(message) {
    this.#dropIfSilent();
    if (this.live) this.#socket.send(JSON.stringify(message));
    return this.live;
  }

  #open() {
    clearTimeout(this.#retry);
    this.#heard = Date.now();
    this.#socket = new WebSocket(this.url);
    this.#socket.onclose = ({ code }) => this.#drop(code);
    this.#socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      this.#heard = Date.now();
      const wakes = frame.type === "state" && !this.live;
      if (wakes) [this.live, this.#failures] = [true, 0];
      this.onFrame(frame);
      if (wakes) this.onConnection();
    };
  }

  #drop(code) {
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
    this.live = false;
    // Random, so that a restarted server does not get everybody back at the same instant.
    const wait = Math.min(250 * 2 ** this.#failures++, MAX_WAIT_MS) * (0.5 + Math.random() / 2);
    this.#retry = setTimeout(
      () => this.#open(),
      AT_A_LIMIT.includes(code) ? 10 * MAX_WAIT_MS : wait,
    );
    this.onConnection();
  }

  #dropIfSilent() {
    if (Date.now() - this.#heard > SILENCE_MS) this.#drop();
  }

  #wake() {
    if (document.hidden) return;
    this.#dropIfSilent();
    if (!this.#socket) this.#open();
  }
}
