// The goals of one function: as the lecture's table, and as a matrix against the tests. Memory is a third tab.

import { fill, h, roving } from "../base.js";
import { pointable } from "../pointing.js";
import { memoryPane } from "./memory.js";
import { scrollTo } from "./scrolling.js";
import { explained, STATUSES } from "./statuses.js";

const COLUMNS = { c: "dcu", p: "dpu", other: "goals" };
const MET = { 1: "●", h: "◐" };
const MOST_MATRIX_TESTS = 40;

export function goalsPane(app) {
  const { watch, get, select, point } = app;
  const panel = (name) => h("div", { class: `df-scroll df-${name}`, role: "tabpanel", "aria-label": name });
  const panels = { Table: panel("table"), Matrix: panel("matrix"), Memory: memoryPane(app) };
  const tabs = Object.keys(panels).map((name) => h("button", { role: "tab", onclick: () => open(name) }, name));
  const tablist = h("div", { role: "tablist", "aria-label": "Goals and memory" }, tabs);
  const nextRow = h(
    "button",
    { class: "df-primary", hidden: true, onclick: () => showRows(Math.min(rows.length, shownRows + 1)) },
    "Next row",
  );
  const legend = h("footer", { class: "df-legend" });
  const element = h(
    "section",
    { class: "df-pane df-goals", "aria-label": "Goals" },
    h("header", {}, tablist),
    Object.values(panels),
    legend,
  );
  const resetTable = roving(panels.Table, "button");
  const resetMatrix = roving(panels.Matrix, "button");
  let chips = [];
  let rows = [];
  let matrix = { chips: [] };
  let shownRows = Infinity;

  function open(name) {
    for (const tab of tabs) tab.setAttribute("aria-selected", tab.textContent === name);
    for (const [other, shown] of Object.entries(panels)) shown.hidden = other !== name;
    legend.hidden = name === "Memory";
    paint();
  }

  function chip(goal, index, label) {
    const button = h(
      "button",
      { "data-goal": goal.name, "data-focus": goal.name, title: `A test must ${goal.description}.` },
      label,
    );
    button.addEventListener("click", () => select({ kind: "goal", key: index }));
    pointable(button, (target) => point(target ? goal : {}));
    return button;
  }

  function drawTable({ goals, unlisted }, { unit }) {
    chips = goals.map((goal, index) => chip(goal, index, goal.label));
    const groups = Map.groupBy(goals.keys(), (i) => (goals[i].var ? `${goals[i].definition} ${goals[i].var}` : i));
    const columns = Object.keys(COLUMNS).filter((column) => goals.some((goal) => goal.column === column));
    const byDefinition = goals.some((goal) => goal.var);
    rows = [...groups.values()].map((indices) => {
      const { var: name, definition } = goals[indices[0]];
      const link = (text, label, what) =>
        h("button", { class: "df-link", "aria-label": label, onclick: () => select(what) }, text);
      const row = h(
        "tr",
        {},
        byDefinition && [
          h("th", { scope: "row" }, link(name, `variable ${name}`, { kind: "variable", var: name })),
          h(
            "th",
            { scope: "row" },
            link(definition, `d${definition}(${name})`, { kind: "definition", var: name, node: definition }),
          ),
        ],
        columns.map((column) =>
          h(
            "td",
            {},
            indices.filter((i) => goals[i].column === column).map((i) => chips[i]),
          ),
        ),
      );
      return { row, indices };
    });
    const headings = [h("th", {}, "var"), h("th", { title: `Defined at this ${unit}` }, "def")];
    const head =
      byDefinition &&
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings,
          columns.map((c) => h("th", {}, COLUMNS[c])),
        ),
      );
    fill(
      panels.Table,
      h(
        "table",
        {},
        head,
        h(
          "tbody",
          {},
          rows.map(({ row }) => row),
        ),
      ),
      goals.length === 0 && h("p", { class: "df-muted" }, "There is nothing to cover here."),
      unlisted > 0 && h("p", { class: "df-warning" }, `⚠ ${unlisted} more goals count, but are not listed.`),
    );
    resetTable();
    showRows(shownRows === Infinity ? Infinity : 0);
  }

  /** Verdicts change only its chips, and drawing it again for them would swallow a click. */
  function drawMatrix() {
    const { goals } = get("table_view");
    const all = get("results_view").tests;
    const state = JSON.stringify([all, get("run_view").number, shownRows]);
    if (rows === matrix.rows && state === matrix.state) return;
    matrix = { rows, state, chips: goals.map((goal, i) => chip(goal, i, goal.name)) };
    const tests = all.slice(-MOST_MATRIX_TESTS);
    const column = (test) => (test.number === get("run_view").number ? "df-current" : !test.enabled && "df-off");
    const cell = (test, i) => h("td", { class: column(test) }, MET[test.met[i]]);
    const row = (i) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, matrix.chips[i]),
        tests.map((test) => cell(test, i)),
      );
    const heading = (test) => h("th", { class: column(test), scope: "col", title: test.text }, `t${test.number}`);
    fill(
      panels.Matrix,
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, h("th", {}, "goal"), tests.map(heading))),
        h(
          "tbody",
          {},
          rows.slice(0, shownRows).flatMap(({ indices }) => indices.map(row)),
        ),
      ),
      all.length > tests.length && h("p", { class: "df-warning" }, `⚠ Only the last ${tests.length} tests are shown.`),
    );
    resetMatrix();
  }

  /** Changes only classes in the table, so that nothing in it moves. */
  function paint() {
    const { statuses, added, tests } = get("results_view");
    const { related = "" } = get("focus_view");
    const test = tests.find(({ number }) => number === get("run_view").number);
    const met = get("step_view").met ?? test?.met ?? "";
    const decorate = (button, i) => {
      const { name, mark } = STATUSES[statuses[i]];
      const notes = [met[i] === "1" && `met by t${test.number}`, added[i] === "1" && "added by the newest test"];
      button.className = `df-chip df-${name}`;
      button.classList.toggle("df-met", met[i] === "1");
      button.classList.toggle("df-added", added[i] === "1");
      button.classList.toggle("df-related", related[i] === "1");
      button.dataset.mark = mark;
      button.setAttribute("aria-label", [button.dataset.goal, name, ...notes.filter(Boolean)].join(", "));
    };
    if (!panels.Matrix.hidden) drawMatrix();
    chips.forEach(decorate);
    if (!panels.Matrix.hidden) matrix.chips.forEach(decorate);
    const showsHalves = !panels.Matrix.hidden && tests.some(({ met }) => met.includes("h"));
    const key = (classes, mark, text) =>
      h("span", {}, h("span", { class: `df-chip ${classes}`, "data-mark": mark }), text);
    fill(
      legend,
      explained(statuses).map(([, { name, mark }]) => key(`df-${name}`, mark, name)),
      key("df-covered df-met", "✓", "by the selected test"),
      key("df-covered df-added", "✓", "added by the newest"),
      showsHalves && h("span", {}, `${MET.h} half of it`),
    );
  }

  function showRows(count) {
    shownRows = count;
    rows.forEach(({ row }, index) => row.classList.toggle("df-concealed", index >= count));
    nextRow.hidden = count === Infinity;
    scrollTo(panels.Table, rows[count - 1]?.row);
    paint();
  }

  /** Marks the goals that touch a node, or one spot of the source. */
  function pointAt(node, spans) {
    const [start, end] = spans?.length === 1 ? spans[0] : [];
    get("table_view").goals.forEach((goal, i) => {
      const touches = goal.nodes.includes(node) || goal.spans.some((span) => span[0] === start && span[1] === end);
      chips[i]?.classList.toggle("df-pointed", touches);
    });
  }

  open("Table");
  watch(["table_view", "program_view"], drawTable);
  watch(["results_view", "run_view", "step_view", "focus_view"], paint);
  let wasStepping = false;
  watch("step_view", (step) => {
    const stepping = "step" in step;
    if (stepping !== wasStepping && (stepping || !panels.Memory.hidden)) open(stepping ? "Memory" : "Table");
    wasStepping = stepping;
  });
  let title;
  watch("focus_view", (focus) => {
    if (focus.title !== title) scrollTo(panels.Table, chips[focus.related?.indexOf("1")]);
    title = focus.title;
  });

  return { element, nextRow, point: pointAt, conceal: (on) => showRows(on ? 0 : Infinity) };
}
