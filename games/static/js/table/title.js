// The row above the felt: whether the page is connected, and which of its buttons apply.

import { byId, setText } from "../dom.js";

export function drawTitle({ seat, hosting }, live) {
  byId("connection").dataset.live = live;
  setText(byId("connection"), live ? gettext("Live") : gettext("Connecting…"));
  const shown = {
    host: hosting,
    top_up: seat?.can_top_up,
    sit_out: seat && !seat.sitting_out && !seat.leaving,
    leave: seat && seat.leaving !== "now",
  };
  for (const [name, show] of Object.entries(shown)) {
    for (const button of document.querySelectorAll(`[data-action=${name}]`)) button.hidden = !show;
  }
}
