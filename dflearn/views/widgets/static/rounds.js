// The rounds widget: the graph beside the table of IN, GEN, KILL and OUT, one visit at a time.

import { fill, h, mount } from "./base.js";
import { GraphView } from "./graph.js";
import { pointable } from "./pointing.js";

function definition({ node, ...made }) {
  const news = [made.new && "new at this visit", made.killed && "killed here"].filter(Boolean);
  const classes = `df-rounds-def${made.new ? " df-rounds-new" : ""}${made.killed ? " df-rounds-killed" : ""}`;
  return h("span", { class: classes, title: [`d${node}(${made.var})`, ...news].join(", ") }, node);
}

/** Each variable is named once, before the nodes that define it, so that a small program's table fits the screen. */
function cell(definitions, more = 0) {
  if (!definitions?.length) return h("td", { class: "df-muted" }, definitions ? "{ }" : "not yet visited");
  const group = (name) =>
    h("span", { class: "df-rounds-group" }, name, definitions.filter((made) => made.var === name).map(definition));
  const groups = [...new Set(definitions.map((made) => made.var))].map((name) => [group(name), " "]);
  return h("td", {}, groups, more > 0 && h("span", { class: "df-muted" }, `and ${more} more`));
}

function render({ model, el }) {
  const { root, send, watch, dispose } = mount(model, el);
  const graph = new GraphView({ onSelect: (_, key) => send("visit", { key }), onHover: (_, key) => point(key) });
  const control = (label, text, action, args, attributes = {}) =>
    h("button", { "aria-label": label, title: label, onclick: () => send(action, args), ...attributes }, text);
  const back = [
    control("Back a round", "« Round", "move_round", { forward: false }),
    control("Back a visit", "‹ Visit", "move", { by: -1 }),
  ];
  const forward = [
    control("Next visit", "Visit ›", "move", { by: 1 }, { class: "df-primary" }),
    control("Finish the round", "Round »", "move_round", { forward: true }),
  ];
  const slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Visits made",
    oninput: () => send("go", { step: slider.valueAsNumber }),
  });
  const counter = h("span", { class: "df-rounds-counter" });
  const variable = h("select", { "aria-label": "Variable", onchange: () => send("follow", { var: variable.value }) });
  const story = h("div", { class: "df-rounds-story", role: "status" });
  const head = h("tr");
  const body = h("tbody");
  pointable(body, (target) => point(target && Number(target.closest("tr")?.dataset.key)));
  const scroller = h("div", { class: "df-rounds-table", tabindex: 0, role: "group", "aria-label": "The sets" });
  scroller.append(h("table", {}, h("thead", {}, head), body));
  const conventions = h("span");
  const sample = (name) => h("span", {}, h("span", { class: `df-rounds-def df-rounds-${name}` }, 4), ` ${name}`);
  const example = cell([1, 4].map((node) => ({ var: "x", node }))).firstChild;
  const legend = [h("span", {}, example, "means d1(x), d4(x)"), sample("new"), sample("killed"), conventions];

  root.classList.add("df-rounds");
  root.append(
    h("div", { class: "df-rounds-bar" }, back, forward, slider, counter, variable),
    h(
      "div",
      { class: "df-rounds-body" },
      graph.element,
      h(
        "div",
        { class: "df-rounds-panel" },
        story,
        scroller,
        h("div", { class: "df-rounds-key df-muted" }, legend),
      ),
    ),
  );

  function point(key) {
    graph.mark("df-hover", { nodes: [key] });
    for (const row of body.children) row.classList.toggle("df-rounds-pointed", Number(row.dataset.key) === key);
  }

  function drawControls(view) {
    // A disabled button would lose the focus, and the next key would go to the notebook.
    for (const button of back) button.setAttribute("aria-disabled", view.step === 0);
    for (const button of forward) button.setAttribute("aria-disabled", view.step === view.steps);
    slider.max = view.steps;
    // While it is dragged, the slider is ahead of the kernel.
    if (!slider.matches(":active")) slider.value = view.step;
    counter.textContent = `${view.step} of ${view.steps} visits`;
    if (!variable.children.length) {
      fill(variable, ["", ...view.variables].map((name) => h("option", { value: name }, name || "All variables")));
    }
    variable.value = view.var;
  }

  function drawTable(view) {
    const row = ({ key, id, sets, more }) =>
      h(
        "tr",
        {
          "data-key": key,
          "aria-current": key === view.node ? "step" : null,
          onclick: () => send("visit", { key }),
        },
        h("th", { scope: "row" }, id),
        sets.map((members, column) => cell(members, more[column])),
      );
    fill(head, view.columns.map((name) => h("th", { scope: "col" }, name)));
    fill(body, view.rows.map(row));
    // `scrollIntoView` would move the notebook too.
    const current = body.querySelector("[aria-current]")?.getBoundingClientRect();
    const frame = scroller.getBoundingClientRect();
    if (current) {
      const [above, below] = [current.top - frame.top - head.offsetHeight, current.bottom - frame.bottom];
      scroller.scrollTop += above < 0 ? above : Math.max(0, Math.min(above, below));
    }
  }

  watch("svg", (svg) => graph.show(svg));
  watch("view", (view) => {
    drawControls(view);
    drawTable(view);
    fill(story, h("strong", {}, view.heading), view.sentences.map((sentence) => h("div", {}, sentence)));
    conventions.textContent = view.conventions;
    graph.mark("df-unreached", { nodes: view.rows.filter((row) => !row.sets[0]).map((row) => row.key) });
    graph.mark("df-path", { nodes: [view.node], edges: view.edges });
    graph.reveal(view.node);
  });
  return dispose;
}

export default { render };
