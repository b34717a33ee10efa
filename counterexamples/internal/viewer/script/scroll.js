// Scrolls one pane. Element.scrollIntoView would also scroll a page that has the viewer in a frame.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * Scrolls a pane as little as will show some boxes. Where it cannot show them all, the first ones count most.
 * @param {HTMLElement} pane
 * @param {Box[]} boxes as from getBoundingClientRect
 * @param {{left: number, top: number}} covered how much of the pane lies under its fixed headings
 */
export function reveal(pane, boxes, covered = { left: 0, top: 0 }) {
  const outer = pane.getBoundingClientRect();
  const left = outer.left + pane.clientLeft, top = outer.top + pane.clientTop;
  pane.scrollBy(
    distance(boxes.map((box) => [box.left, box.right]), left + covered.left, left + pane.clientWidth),
    distance(boxes.map((box) => [box.top, box.bottom]), top + covered.top, top + pane.clientHeight));
}

/**
 * Returns how far to move a view along one axis.
 * @param {number[][]} spans each with its start and end
 * @param {number} start of the view
 * @param {number} end
 */
function distance(spans, start, end) {
  let moved = 0;
  for (const [from, to] of [...spans].reverse()) {
    moved = Math.min(Math.max(moved, Math.ceil(to - end)), Math.floor(from - start));
  }
  return moved;
}

/**
 * Returns the boxes of all that a selector matches in a pane.
 * @param {Element} pane
 * @param {string} selector
 */
export function boxesOf(pane, selector) {
  return [...pane.querySelectorAll(selector)].map((found) => found.getBoundingClientRect());
}
