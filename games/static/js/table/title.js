// The row above the felt: whether the page is connected, and which of its buttons apply.

import { findAll, findById, setText } from "../dom.js";

/** @import { View } from "./view.js" */

/**
 * @param {View} view
 * @param {boolean} live
 */
export function drawTitle({ seat, hosting }, live) {
  findById("connection").dataset.live = String(live);
  setText(findById("connection"), live ? gettext("Live") : gettext("Connecting…"));
  const shown = {
    host: hosting,
    top_up: seat?.can_top_up,
    sit_out: seat && !seat.sitting_out && !seat.leaving,
    leave: seat && seat.leaving !== "now",
  };
  for (const [name, show] of Object.entries(shown)) {
    for (const button of findAll(document, `[data-action=${name}]`)) button.hidden = !show;
  }
}
