// What the page's own buttons do, as opposed to the game's moves.

import { byId, setText, showDialog } from "../dom.js";
import { host, start } from "./hosting.js";
import { narrow, openTab, selectTab } from "./side.js";

export function act(name, view, send) {
  const actions = {
    sit,
    leave,
    fold,
    start,
    host,
    invite,
    add_bot: () => send({ do: "add_bot", level: byId("level").value }),
    keys: () => showDialog(byId("keys-dialog")),
    log: () => openTab("log"),
    standings: () => openTab("standings"),
    rules: () => openTab("rules"),
    rematch: () => byId("rematch").submit(),
    lobby: () => location.assign(document.querySelector(".brand").href),
  };
  (actions[name] ?? (() => send({ do: name })))(view, send);
}

async function sit(_view, send) {
  // On a wide page the rules are already in view.
  if (narrow.matches && !(await showDialog(byId("sit-dialog")))) return;
  send({ do: "sit" });
  selectTab("log");
}

async function leave({ seat, player, matchBegun }, send) {
  const dialog = byId("leave-dialog");
  for (const part of dialog.querySelectorAll("[data-in-round]")) part.hidden = !player;
  dialog.querySelector("[data-in-match]").hidden = !matchBegun;
  const when = player || matchBegun ? await showDialog(dialog) : "now";
  if (when === "stay") {
    if (seat.leaving) send({ do: "sit_in" });
  } else if (when) send({ do: "leave", after_round: when === "after_round" });
}

async function fold({ turn }, send) {
  const choice = await showDialog(byId("fold-dialog"));
  if (choice) send({ do: choice, turn });
}

function invite() {
  const [link, copy] = [byId("link"), byId("copy")];
  setText(copy, gettext("Copy the link"));
  copy.onclick = async () => {
    link.select();
    // The Clipboard API needs HTTPS, but `execCommand` works without.
    const copied = await (navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    setText(copy, copied ? gettext("Copied") : gettext("Copy it from the box"));
  };
  showDialog(byId("invite-dialog"));
}
