// What every widget's script shares: building elements, and talking to the kernel.

import { notebookKeys } from "./keys.js";

const PATIENCE_MS = 1500;

/**
 * An element. `onclick` and the like are listeners, and an attribute that is false or null is left out.
 * Children that are strings stay text, and those that are false or null are left out.
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** Replaces an element's children. The focus moves to the new child with the same `data-focus`, if there is one. */
export function fill(element, ...children) {
  const active = element.getRootNode().activeElement;
  const focus = element.contains(active) && active.dataset.focus;
  element.replaceChildren(...present(children));
  if (focus) element.querySelector(`[data-focus="${CSS.escape(focus)}"]`)?.focus({ preventScroll: true });
}

function present(children) {
  return children.flat(Infinity).filter((child) => child !== false && child !== "" && child != null);
}

/**
 * Makes the widget's `root`, and returns it with:
 * - `send(action, args, onError)`, which calls `on_ACTION(**args)` in the kernel and resolves to `{ result }` or
 *   `{ error }`. An error goes to `onError`, or else to a banner at the top of the widget.
 * - `request(action, args)`, which does the same but shows nothing, and `tell(action, args)`, which expects no reply.
 * - `idle()`, which resolves when every request has its reply.
 * - `watch(names, draw)`, which calls `draw` with those traits' values, now and whenever any changes. Watchers
 *   run in the order in which they were added, whatever the order of the traits in a message.
 * - `dispose()`, for `render` to return.
 */
export function mount(model, el) {
  const banner = h("div", { class: "df-banner", role: "alert", hidden: true });
  const waiting = h("div", { class: "df-waiting", role: "status", hidden: true });
  const root = h(
    "div",
    // JupyterLab would otherwise take keys such as "a" and the arrows for its own commands.
    { class: "df-widget tex2jax_ignore mathjax_ignore", "data-lm-suppress-shortcuts": "true" },
    h("style", {}, `.${model.get("_still_class")} { display: none; }`),
    banner,
    waiting,
  );
  waiting.append("Waiting for the kernel. If it was restarted, run the cell again.");
  el.append(root);
  notebookKeys(model, root);

  const cleanups = [followTheme(root)];
  const pending = new Map();
  const redraws = [];
  let awaited = 0;

  function listen(event, listener) {
    model.on(event, listener);
    cleanups.push(() => model.off(event, listener));
  }

  function complain(message) {
    fill(banner, h("pre", {}, message), h("button", { onclick: () => (banner.hidden = true) }, "Dismiss"));
    banner.hidden = false;
  }

  listen("msg:custom", (reply) => pending.get(reply.id)?.resolve(reply));

  function request(action, args = {}) {
    const id = Math.random().toString(36);
    const reply = Promise.withResolvers();
    pending.set(id, reply);
    tell(action, args, id);
    return reply.promise.finally(() => pending.delete(id));
  }

  async function idle() {
    // A reply may lead to another request, which the timer gives its turn.
    while (pending.size) {
      await Promise.all([...pending.values()].map(({ promise }) => promise));
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  async function send(action, args = {}, onError = complain) {
    const timer = setTimeout(() => (waiting.hidden = false), PATIENCE_MS);
    banner.hidden = true;
    root.setAttribute("aria-busy", "true");
    awaited += 1;
    const reply = await request(action, args);
    clearTimeout(timer);
    waiting.hidden = true;
    root.setAttribute("aria-busy", --awaited > 0);
    if (reply.error) onError(reply.error);
    return reply;
  }

  function tell(action, args, id = null) {
    try {
      model.send({ id, action, arguments: args });
    } catch {
      // The kernel is gone, so there is nobody to tell.
    }
  }

  function watch(names, draw) {
    names = [names].flat();
    let drawn;
    const redraw = () => {
      const values = names.map((name) => model.get(name));
      // One message that changes several traits fires an event for each.
      if (drawn?.every((value, index) => value === values[index])) return;
      drawn = values;
      try {
        draw(...values);
      } catch (error) {
        console.error(error);
        complain(`This is a bug in dflearn. Drawing failed with ${error}.`);
      }
    };
    redraws.push(redraw);
    for (const name of names) listen(`change:${name}`, () => redraws.forEach((each) => each()));
    redraw();
  }

  return { root, send, request, tell, idle, watch, dispose: () => cleanups.forEach((cleanup) => cleanup()) };
}

/** Of the values that are asked for while a request is `busy`, only the last is sent, so a drag builds up no queue. */
export function latest(request) {
  return {
    busy: false,
    wanted: undefined,
    async ask(value) {
      this.wanted = value;
      if (this.busy) return;
      this.busy = true;
      for (let sent; sent !== this.wanted; ) await request((sent = this.wanted));
      this.busy = false;
    },
  };
}

/** JupyterLab, VS Code and Colab each announce a dark theme in their own way. */
function followTheme(root) {
  const { body, documentElement } = document;
  const update = () => {
    const dark =
      body.dataset.jpThemeLight === "false" ||
      body.classList.contains("vscode-dark") ||
      documentElement.getAttribute("theme") === "dark";
    root.classList.toggle("df-dark", dark);
  };
  const observer = new MutationObserver(update);
  for (const element of [body, documentElement]) observer.observe(element, { attributes: true });
  update();
  return () => observer.disconnect();
}

/**
 * Makes the `selector` elements inside `container` one stop for Tab, with the arrow keys to move among them.
 * Call the returned function after replacing them.
 */
export function roving(container, selector) {
  const items = () => [...container.querySelectorAll(selector)];
  const rest = (on) => {
    for (const item of container.querySelectorAll(`:is(${selector}):not([tabindex="-1"])`)) item.tabIndex = -1;
    if (on) on.tabIndex = 0;
  };
  container.addEventListener("focusin", ({ target }) => target.matches(selector) && rest(target));
  container.addEventListener("keydown", (event) => {
    if (!event.target.matches(selector) || event.shiftKey) return;
    const all = items();
    const at = all.indexOf(event.target);
    const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: -1 };
    if (event.key in moves) all.at(moves[event.key] % all.length).focus();
    else if (event.key === "Enter" || event.key === " ") {
      event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });
  return () => {
    const all = items();
    rest(all.find((item) => item === container.getRootNode().activeElement) ?? all[0]);
  };
}
