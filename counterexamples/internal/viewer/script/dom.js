// Makes and finds elements. Text from the trace enters the page as text nodes, and never as markup.

/** @param {string} id of an element that every page has */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Makes an element of SVG.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(made, attributes);
  made.append(...children);
  return made;
}

/**
 * @param {Element} target
 * @param {Record<string, string | number | boolean>} attributes
 */
export function setAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
}

/**
 * Joins the names of the classes that apply.
 * @param {Record<string, boolean>} applies
 */
export function classes(applies) {
  return Object.keys(applies).filter((name) => applies[name]).join(" ");
}

/**
 * Sets a measure that the style sheet uses.
 * @param {string} name
 * @param {number} pixels
 */
export function setMeasure(name, pixels) {
  document.body.style.setProperty(name, `${pixels}px`);
}
