// A bar between two columns that shares out their width, by dragging or with the arrow keys.

import { h } from "../base.js";

const KEY_STEP_PX = 32;
const LEAST_SHARE = 0.12;

export function splitter(before, after) {
  const bar = h("div", {
    class: "df-splitter",
    role: "separator",
    tabindex: 0,
    "aria-label": "Width of the columns",
    "aria-orientation": "vertical",
    "aria-valuenow": 50,
    onpointerdown: (event) => bar.setPointerCapture(event.pointerId),
    onpointermove: (event) => {
      if (bar.hasPointerCapture(event.pointerId)) resize(event.clientX - before.getBoundingClientRect().left);
    },
    onkeydown: (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (direction) resize(before.offsetWidth + direction * KEY_STEP_PX);
    },
  });

  function resize(width) {
    const share = Math.min(1 - LEAST_SHARE, Math.max(LEAST_SHARE, width / (before.offsetWidth + after.offsetWidth)));
    const total = Number(getComputedStyle(before).flexGrow) + Number(getComputedStyle(after).flexGrow);
    before.style.flexGrow = total * share;
    after.style.flexGrow = total * (1 - share);
    bar.setAttribute("aria-valuenow", Math.round(100 * share));
  }

  return bar;
}
