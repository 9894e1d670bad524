// Chat: sending, muting and reporting. Muting is local to this browser.

import { defined } from "../assert.js";
import { byId, element, find, findAll, findById, setText } from "../dom.js";
import { fill, formatList } from "../words.js";
import { addLine } from "./log.js";
import { announce } from "./notices.js";
import { logIsVisible } from "./side.js";
import { readStored, writeStored } from "./storage.js";

/** @import { Chat, ChatLine } from "frames" */
/** @import { Send } from "./actions.js" */

const lines = () => findAll(findById("log"), ".said");

/** @returns {string[]} */
const mutedNames = () => readStored("muted", []);

/**
 * @param {string | null} you
 * @param {Send} send
 */
export function startChat(you, send) {
  const input = () => find(findById("say"), "input", HTMLInputElement); // Only for a user.
  let unconfirmed = "";
  byId("say")?.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!send({ do: "say", text: input().value, id: "say" })) return;
    unconfirmed = input().value;
    input().value = "";
  });
  find(findById("muted"), "button").addEventListener("click", () => setMuted([]));
  setMuted(mutedNames());

  return {
    /** @param {Chat} frame */
    onChat({ messages, history }) {
      const ids = messages.map((message) => String(message.id));
      if (history) {
        for (const line of lines()) if (!ids.includes(defined(line.dataset.id))) line.remove();
      }
      for (const message of messages) {
        if (lines().some((line) => line.dataset.id === String(message.id))) continue;
        const line = addMessage(message, you, send);
        if (history || line.hidden || message.name === you) continue;
        announce(fill(gettext("%(name)s says: %(text)s"), message));
        if (!logIsVisible()) countUnread();
      }
    },
    /** Give a refused message back, so that it need not be typed again. */
    onRefused() {
      input().value ||= unconfirmed;
    },
  };
}

/**
 * @param {ChatLine} message
 * @param {string | null} you
 * @param {Send} send
 */
function addMessage({ id, name, text }, you, send) {
  const line = addLine("said", element("b", {}, name), " ", element("bdi", {}, text));
  Object.assign(line.dataset, { id, name });
  line.hidden = mutedNames().includes(name);
  if (name === you) return line;
  /** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, onclick) =>
    element("button", { className: "button small", type: "button", onclick }, label);
  const summary = element(
    "summary",
    { ariaLabel: fill(gettext("Mute or report %(name)s"), { name }) },
    "⋯",
  );
  const more = element(
    "details",
    {},
    summary,
    button(gettext("Mute"), () => setMuted([...mutedNames(), name])),
  );
  if (you) {
    more.append(
      button(gettext("Report"), () => {
        more.open = false;
        send({ do: "report", message: id });
      }),
    );
  }
  line.append(more);
  return line;
}

/** @param {string[]} names */
function setMuted(names) {
  writeStored("muted", names);
  for (const line of lines()) line.hidden = names.includes(defined(line.dataset.name));
  findById("muted").hidden = !names.length;
  setText(
    find(findById("muted"), "span"),
    fill(gettext("Muted: %(names)s"), { names: formatList(names) }),
  );
}

function countUnread() {
  const badge = findById("unread");
  setText(badge, badge.hidden ? 1 : Number(badge.textContent) + 1);
  badge.hidden = false;
}
