// The call stack, the globals and the heap while stepping, with an arrow from each pointer to its target.

import { fill, h } from "../base.js";
import { pointable } from "../pointing.js";

const SVG = "http://www.w3.org/2000/svg";
const LANES = 4;
const LANE_PX = 6;

export function memoryPane({ watch, get, point }) {
  const content = h("div", { class: "df-areas" });
  const element = h(
    "div",
    { class: "df-scroll df-memory", role: "tabpanel", "aria-label": "memory", tabindex: 0 },
    content,
  );
  const arrows = document.createElementNS(SVG, "svg");
  arrows.setAttribute("aria-hidden", "true");
  let before = new Map();
  let pointers = [];
  let rows = new Map();

  function draw({ areas, step }) {
    const values = new Map();
    [pointers, rows] = [[], new Map()];

    function cellView(variable, cell) {
      const place = `${variable.key} ${cell.label}`;
      const state = `${cell.value} ${cell.origin?.spans}${cell.origin?.id}`;
      values.set(place, state);
      const changed = before.size > 0 && cell.origin && before.get(place) !== state;
      const origin = cell.origin && `Defined at ${get("program_view").unit} ${cell.origin.id}`;
      const view = h(
        "span",
        { class: `df-cell${changed ? " df-changed" : ""}` },
        cell.label && h("span", { class: "df-muted" }, cell.label),
        h("span", { class: "df-value" }, cell.value),
        origin && h("span", { class: "df-origin", title: origin }, `d${cell.origin.id}`),
      );
      pointable(view, (target) => point((target && cell.origin) ?? {}));
      if (cell.target) pointers.push([view, cell.target]);
      return view;
    }

    function variableView(variable) {
      const cells = h(
        "span",
        { class: "df-cells" },
        variable.cells.map((cell) => cellView(variable, cell)),
        variable.more && "…",
      );
      rows.set(variable.key, cells);
      return [h("span", { class: "df-name", title: variable.type }, variable.name), cells];
    }

    const areaView = ({ title, variables, note }) =>
      h(
        "div",
        { class: "df-area" },
        h("b", {}, title),
        variables.map(variableView),
        note && h("p", { class: "df-muted" }, note),
      );
    const advice = h("p", { class: "df-muted" }, "Select a test and step through it to see its values here.");
    fill(content, step === undefined ? advice : [areas.map(areaView), arrows]);
    before = values;
    drawArrows();
  }

  /** Each arrow leaves its pointer to the right, runs along a lane, and comes back to its target. */
  function drawArrows() {
    const frame = content.getBoundingClientRect();
    const tip = (part, drop) => {
      const box = part.getBoundingClientRect();
      return [box.right - frame.left, box.top - frame.top + box.height * drop];
    };
    const targets = [...new Set(pointers.map(([, key]) => key))].filter((key) => rows.has(key));
    const paths = pointers
      .filter(([, key]) => rows.has(key))
      .map(([cell, key]) => {
        const first = rows.get(key).firstChild ?? rows.get(key);
        const level = [...rows.get(key).children].findLast((other) => other.offsetTop === first.offsetTop) ?? first;
        const [[x1, y1], [x2, y2]] = [tip(cell, 0.7), tip(level, 0.3)];
        const lane = frame.width - 4 - (targets.indexOf(key) % LANES) * LANE_PX;
        const path = document.createElementNS(SVG, "path");
        path.setAttribute(
          "d",
          `M${x1 + 2} ${y1} m-2 0 a2 2 0 1 0 0 -0.1 H${lane} V${y2} H${x2 + 1} l6 -3.5 m0 7 l-6 -3.5`,
        );
        return path;
      });
    arrows.replaceChildren(...paths);
  }

  new ResizeObserver(drawArrows).observe(content);
  watch("step_view", draw);
  return element;
}
