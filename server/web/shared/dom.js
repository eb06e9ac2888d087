// Builds the page from nodes. A string only ever becomes a text node or an attribute's value.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined | EventListener>} Attributes
 */

/**
 * Makes an element. A function under a name such as `onclick` becomes a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value !== undefined) node.setAttribute(name, String(value));
  }
  fill(node, ...children);
  return node;
}

/**
 * Replaces an element's children, leaving out the absent ones.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  const present = children.flat().filter(Boolean);
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (present));
}

/**
 * Returns a function that shows a list in `parent`. An item keeps its node from call to call, so
 * that focus, a click in progress and transitions all survive an update.
 * @template Item
 * @param {Element} parent
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => {node: Element, update?: (item: Item) => void}} build
 * @returns {(items: Item[]) => void}
 */
export function keyedList(parent, keyOf, build) {
  /** @type {Map<string, ReturnType<typeof build>>} */
  const entries = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, { node }] of entries) {
      if (keys.has(key)) continue;
      node.remove();
      entries.delete(key);
    }
    items.forEach((item, index) => {
      const entry = entries.get(keyOf(item)) ?? build(item);
      entries.set(keyOf(item), entry);
      entry.update?.(item);
      const occupant = parent.children.item(index);
      if (occupant !== entry.node) parent.insertBefore(entry.node, occupant);
    });
  };
}

let hashOnShow = location.hash;
addEventListener("hashchange", () => (hashOnShow = location.hash));

/**
 * Writes a view's settings into the address, without a navigation or a history entry.
 * @param {Record<string, string>} settings
 */
export function keepInAddress(settings) {
  if (location.hash !== hashOnShow) return; // a link was followed, and its view is about to open
  const query = new URLSearchParams(settings).toString();
  const hash = location.hash.split("?")[0] + (query && `?${query}`);
  if (hash !== location.hash) history.replaceState(null, "", hash);
  hashOnShow = location.hash;
}

/**
 * Drops the second click of a double-click if it lands on another button than the first, which
 * has moved under the pointer, or on a button with `data-once`.
 */
export function ignoreStrayClicks() {
  /** @type {Element | null} */
  let first = null;
  /** @param {MouseEvent} event */
  function onClick(event) {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail <= 1) first = button;
    else if (button && (button !== first || button.hasAttribute("data-once"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  document.addEventListener("click", onClick, { capture: true });
}
