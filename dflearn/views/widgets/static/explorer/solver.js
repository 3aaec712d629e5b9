// How the solver is getting on, and what it was told to assume.

import { fill, h } from "../base.js";

/** Its parts stay in the page, so that a verdict which arrives during a click does not swallow it. */
export function progress({ send, watch, get }) {
  const bar = h("progress", { "aria-label": "Goals decided" });
  const text = h("span", { class: "df-muted" });
  const button = h("button", { onclick: () => send(get("solver_view").state === "running" ? "stop" : "resume") });
  const element = h("span", { class: "df-progress" }, button, bar, text);

  watch("solver_view", ({ state, shown, total, unknown }) => {
    const left = `${unknown} ${unknown === 1 ? "goal is" : "goals are"} unknown`;
    const said = {
      off: "The solver is off.",
      running: `${total - unknown}/${total} decided`,
      stopped: unknown ? `Stopped: ${left}.` : "",
      done: unknown ? `${left} at this budget.` : "",
    };
    text.textContent = text.title = shown ? said[state] : "No verdicts: every goal counts.";
    Object.assign(bar, { max: total || 1, value: total - unknown, hidden: !shown || state !== "running" });
    button.textContent = state === "running" ? "Stop" : "Resume";
    button.hidden = state !== "running" && state !== "stopped";
    element.dataset.state = state;
  });

  return element;
}

export function assumptions({ watch }) {
  const element = h("p", { class: "df-assumed", role: "status" });
  watch("solver_view", ({ assumed, error }) => {
    const text = [assumed, error && `⚠ ${error}`].filter(Boolean).join(" ");
    element.hidden = !text;
    if (text !== element.textContent) fill(element, assumed, assumed && error && " ", error && warning(error));
  });
  return element;
}

function warning(text) {
  return h("b", { class: "df-warning" }, `⚠ ${text}`);
}
