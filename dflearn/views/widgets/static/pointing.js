// Pointing at a part of a widget, with the pointer or with the keys.

let isByKeys = false;

/**
 * Calls `point(target)` when the pointer moves onto a part of `element`, or the focus does, and `point(null)` when it
 * leaves. Browsers also report a pointer as entering and leaving when the page scrolls beneath it, which moving the
 * focus often makes it do. So only a move counts, and a pointer at rest takes nothing away from the keys.
 */
export function pointable(element, point) {
  let under = null;
  element.addEventListener("pointermove", ({ target }) => {
    if (isByKeys || target !== under) point(target);
    [under, isByKeys] = [target, false];
  });
  element.addEventListener("pointerleave", () => {
    if (under && !isByKeys) point(null);
    under = null;
  });
  element.addEventListener("focusin", ({ target }) => {
    isByKeys = !under || target.matches(":focus-visible");
    if (isByKeys) point(target);
  });
  element.addEventListener("focusout", () => isByKeys && point(null));
}
