// The automaton, with what the filters select drawn over it. A new query moves nothing.

import { h } from "../base.js";
import { drawn, GraphView } from "../graph.js";

const MOST_LETTERS = 3;

export function automatonPane({ watch }, listeners) {
  const graph = new GraphView({ ...listeners, selectsEdges: true, fromLeft: true, name: "Control-flow automaton" });
  const refusal = h("p", { class: "df-refusal" });
  const element = h("section", { class: "df-pane df-middle", "aria-label": "Automaton" }, graph.element, refusal);

  watch("graph_view", ({ svg, error }) => {
    graph.show(svg);
    refusal.textContent = error ?? "";
  });

  /** Marks what these filters select, and nothing else. */
  function showFilters(filters) {
    const all = (kind) => filters.flatMap((filter) => filter[kind]);
    graph.mark("df-filtered", { nodes: all("nodes"), edges: all("edges") });
    for (const old of graph.canvas.querySelectorAll(".df-selector")) old.remove();
    const selecting = Map.groupBy(
      filters.flatMap((filter) => filter.edges.map((key) => ({ key, filter }))),
      ({ key }) => key,
    );
    for (const edge of graph.canvas.querySelectorAll("[data-edge]")) {
      const own = (selecting.get(Number(edge.dataset.edge)) ?? []).map(({ filter }) => filter);
      edge.style.setProperty("--hue", `var(--df-${own[0]?.hue ?? "accent"})`);
      const lettered = own.filter(({ letter }) => letter);
      if (lettered.length > MOST_LETTERS) lettered.splice(MOST_LETTERS - 1, Infinity, { letter: "…", hue: "c" });
      [...edge.querySelectorAll("text")].at(-1)?.append(...lettered.map(tag));
    }
  }

  return { element, graph, showFilters };
}

/** The layout keeps room for these after each edge's text. */
function tag({ letter, hue }, index) {
  const text = drawn("tspan", { class: `df-selector df-hue-${hue}`, dx: index ? 0 : 3 });
  text.textContent = `[${letter}]`;
  return text;
}
