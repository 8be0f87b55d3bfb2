// Making elements, and bringing the page into line with them. Text only ever becomes text nodes.

/** @typedef {Node | string | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {string | number | boolean | null | undefined | EventListener} Attribute */
/** @typedef {Record<string, Attribute>} Attributes */

const SVG = "http://www.w3.org/2000/svg";
const SHAPES = new Set(["svg", "path", "rect"]);
const HANDLERS = /** @type {const} */ (["onclick", "onchange", "onkeydown"]);

/**
 * @param {string} selector A tag and its classes, as "p.quiet".
 * @param {Attributes | Child} [first] The attributes, or else the first child.
 * @param {Children} rest
 */
export function h(selector, first, ...rest) {
  const [tag, ...classes] = selector.split(".").filter(Boolean);
  const element = SHAPES.has(tag)
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const hasAttributes = first?.constructor === Object;
  for (const [name, value] of Object.entries(hasAttributes ? first : {})) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (value || value === 0 || value === "")
      element.setAttribute(name, value === true ? "" : value);
  }
  append(element, hasAttributes ? rest : [/** @type {Child} */ (first), rest]);
  return /** @type {HTMLElement} */ (element);
}

/**
 * Gives an element these children, keeping the nodes that it can, and with them the focus.
 * @param {Element} element @param {Children} children
 */
export function redraw(element, ...children) {
  patchChildren(element, h("div", children));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** For screen readers alone. @param {Children} children */
export function spoken(...children) {
  return h("span.spoken", children);
}

/**
 * Without those that are absent.
 * @param {Children} items @param {string} separator @returns {Children}
 */
export function separated(items, separator = " · ") {
  return items.filter(Boolean).map((item, at) => (at ? [separator, item] : item));
}

/** @param {[value: string, label: string][]} choices @param {string} [chosen] */
export function options(choices, chosen) {
  return choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
}

/** @param {Event} event */
export function chosenIn({ target }) {
  return /** @type {HTMLInputElement} */ (target).value;
}

/** @param {Element} element @param {Child} child */
function append(element, child) {
  if (Array.isArray(child)) for (const each of child) append(element, each);
  else if (child) element.append(child);
}

/** @param {Element} element @param {Element} model */
function patchChildren(element, model) {
  const [old, wanted] = [[...element.childNodes], [...model.childNodes]];
  for (const [at, node] of wanted.entries()) {
    if (!old[at]) element.append(node);
    else if (old[at].nodeName !== node.nodeName) old[at].replaceWith(node);
    else if (node instanceof Element)
      patch(/** @type {HTMLElement} */ (old[at]), /** @type {HTMLElement} */ (node));
    else if (old[at].nodeValue !== node.nodeValue) old[at].nodeValue = node.nodeValue;
  }
  for (const node of old.slice(wanted.length)) node.remove();
}

/** @param {HTMLElement} element @param {HTMLElement} model */
function patch(element, model) {
  for (const name of element.getAttributeNames()) {
    if (!model.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  for (const name of HANDLERS) Object.assign(element, { [name]: model[name] });
  patchChildren(element, model);
  // Once a person has chosen, the attribute no longer moves the choice.
  if (element instanceof HTMLOptionElement) element.selected = element.defaultSelected;
}
