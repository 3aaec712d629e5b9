// The heap widget's toolbar: the test, and the buttons, slider and keys that move through its run.

import { h, latest } from "../../../views/widgets/static/base.js";

const MOVES = [
  { name: "step", text: "Step", keys: ["ArrowLeft", "ArrowRight"], hints: ["←", "→"] },
  { name: "write", text: "Write", keys: ["W", "w"], hints: ["Shift W", "W"] },
  { name: "block", text: "Block", keys: ["B", "b"], hints: ["Shift B", "B"] },
  { name: "exit", text: "Exit", keys: ["E", "e"], hints: ["Shift E", "E"] },
];

export function controls({ root, send, watch, get, draft }) {
  const asked = latest((step) => send("go", { step }));
  const position = () => (asked.busy ? asked.wanted : get("step_view").step);
  const actions = new Map([
    ["Home", () => asked.ask(0)],
    ["End", () => asked.ask(get("run_view").last)],
  ]);
  const buttons = [];

  /** Where a move leads, if anywhere. */
  function destination(name, forward) {
    const [{ stops, last }, at] = [get("run_view"), position()];
    const steps = stops[name] ?? [at - 1, at + 1].filter((step) => step >= 0 && step <= last);
    return forward ? steps.find((step) => step > at) : steps.findLast((step) => step < at);
  }

  function button({ name, text, keys, hints }, forward) {
    const onclick = () => destination(name, forward) !== undefined && asked.ask(destination(name, forward));
    const label = `${forward ? "Next" : "Previous"} ${name}`;
    const attributes = { "aria-label": label, title: `${label} (${hints[+forward]})`, onclick };
    const element = h("button", attributes, forward ? `${text} ›` : "‹");
    element.classList.toggle("df-primary", forward && name === "step");
    actions.set(keys[+forward], onclick);
    buttons.push({ element, name, forward });
    return element;
  }

  const pairs = MOVES.map((move) => h("span", { class: "df-pair" }, button(move, false), button(move, true)));
  const slider = h("input", { type: "range", min: 0, "aria-label": "Step" });
  slider.addEventListener("input", () => asked.ask(slider.valueAsNumber));
  const counter = h("span", { class: "df-counter" });
  const placeholder = get("program_view").example || "no input";
  const test = h("input", { class: "df-mono", placeholder, spellcheck: "false" });
  const accepted = draft("run", test, (text) => (test.value = text ?? get("run_view").test));
  test.addEventListener("keydown", async ({ key, isComposing }) => {
    const text = test.value;
    if (key === "Enter" && !isComposing && !(await send("test", { test: text })).error) accepted(text);
  });

  root.addEventListener("keydown", (event) => {
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.target === test;
    if (isTaken || !actions.has(event.key)) return;
    event.preventDefault();
    actions.get(event.key)();
  });

  watch("run_view", (run) => (test.value = run.test));
  watch(["run_view", "step_view"], (run, view) => {
    slider.max = run.last;
    if (!asked.busy || view.step === asked.wanted) slider.value = view.step;
    counter.textContent = `Step ${view.step} of ${run.last}`;
    // A disabled button would lose the focus, and the next key would go to the notebook.
    for (const { element, name, forward } of buttons)
      element.setAttribute("aria-disabled", destination(name, forward) === undefined);
  });

  return h("div", { class: "df-toolbar" }, pairs, slider, counter, h("label", {}, "Test", test));
}
