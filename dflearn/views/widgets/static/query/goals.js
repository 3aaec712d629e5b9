// The goals, each with its test or the reason why it has none. A smallest suite is a second tab.

import { fill, h, roving } from "../base.js";
import { explained, STATUSES } from "../explorer/statuses.js";
import { scrollTo } from "../explorer/scrolling.js";
import { pointable } from "../pointing.js";

export function goalsPane({ send, watch, get }, point) {
  const panel = (name) => h("div", { class: `df-scroll df-${name}`, role: "tabpanel", "aria-label": name });
  const panels = [panel("list"), panel("suite")];
  const tabs = ["Goals", "Smallest suite"].map((name, index) =>
    h("button", { role: "tab", onclick: () => open(index) }, name),
  );
  const legend = h("footer", { class: "df-legend" });
  const header = h("header", {}, h("div", { role: "tablist", "aria-label": "Goals and suite" }, tabs));
  const element = h("section", { class: "df-pane df-goals", "aria-label": "Goals" }, header, panels, legend);
  const resetFocus = roving(panels[0], "button");
  let rows = [];

  function open(chosen) {
    tabs.forEach((tab, index) => tab.setAttribute("aria-selected", index === chosen));
    panels.forEach((shown, index) => (shown.hidden = index !== chosen));
    if (chosen === 1 && !get("suite_view").tests && !get("suite_view").searching) send("generate");
  }

  function row(goal, key) {
    const chip = h("button", { "data-goal": goal.name, onclick: () => send("select", { key }) }, goal.name);
    const detail = h("span", { class: "df-detail" });
    const item = h("li", {}, chip, detail);
    pointable(item, (target) => point(target ? goal : undefined));
    return { goal, item, chip, detail };
  }

  open(0);
  watch("table_view", ({ goals, unlisted }) => {
    rows = goals.map(row);
    tabs[0].textContent = `Goals (${(goals.length + unlisted).toLocaleString("en")})`;
    fill(
      panels[0],
      h("ul", { class: "df-rows" }, ...rows.map(({ item }) => item)),
      goals.length === 0 && h("p", { class: "df-muted" }, "There is nothing to cover."),
      unlisted > 0 && h("p", { class: "df-warning" }, `⚠ ${unlisted} more goals count, but are not listed.`),
    );
    resetFocus();
  });

  // Only the rows that change are touched, since verdicts arrive several times a second.
  watch(["table_view", "results_view", "run_view", "focus_view"], (table, results, run, focus) => {
    const met = results.tests.find(({ number }) => number === run.number)?.met ?? "";
    rows.forEach((shown, i) => {
      const { name, mark } = STATUSES[results.statuses[i]] ?? STATUSES.u;
      const classes = `df-chip df-${name}${met[i] === "1" ? " df-met" : ""}${focus.key === i ? " df-related" : ""}`;
      const detail = results.details[i] || name;
      if (shown.state === classes + detail) return;
      shown.state = classes + detail;
      shown.chip.className = classes;
      shown.chip.dataset.mark = mark;
      shown.chip.setAttribute("aria-label", `${shown.goal.name}, ${name}`);
      shown.detail.textContent = detail;
    });
    const key = ([, { name, mark }]) =>
      h("span", {}, h("span", { class: `df-chip df-${name}`, "data-mark": mark }), name);
    fill(legend, explained(results.statuses).map(key));
  });

  watch("suite_view", ({ tests, text, searching }) => {
    const button = (label, action) =>
      h("p", {}, h("button", { class: "df-primary", "data-focus": "suite", onclick: () => send(action) }, label));
    const item = ({ text, adds }) =>
      h("li", {}, h("code", {}, text || "(no input)"), h("span", { class: "df-adds" }, `+${adds}`));
    if (searching) return fill(panels[1], h("p", { class: "df-muted" }, "Looking for a smallest suite…"));
    if (!tests) return fill(panels[1], button("Find a smallest suite", "generate"));
    const list = h("ul", { class: "df-rows" }, tests.map(item));
    fill(panels[1], h("p", {}, h("b", {}, text)), list, tests.length > 0 && button("Add to my tests", "add_suite"));
  });

  /** Marks the goals that have one of these nodes or edges, and gives the first one's row. */
  function pointAt({ nodes = [], edges = [] }) {
    const has = ({ goal }) => goal.edges.some((e) => edges.includes(e)) || goal.nodes.some((n) => nodes.includes(n));
    for (const shown of rows) shown.chip.classList.toggle("df-pointed", has(shown));
    return rows.find(has)?.item;
  }

  return { element, point: pointAt, reveal: (marks) => scrollTo(panels[0], pointAt(marks)) };
}
