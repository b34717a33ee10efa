// Ties the comparison with an abstract system or an object to the run.

import { onStepClick } from "./click.js";
import { byId, classes, element } from "./dom.js";
import { boxesOf, reveal } from "./scroll.js";

/** @typedef {import("./data.js").AbstractChange} AbstractChange */

export class Comparison {
  pane = byId("comparison");

  /**
   * @param {AbstractChange[]} changes
   * @param {(step: number) => void} pick
   */
  constructor(changes, pick) {
    this.changes = changes;
    // The chart of calls shrinks to the pane, as long as its text stays legible.
    const chart = document.getElementById("calls");
    chart?.style.setProperty("min-width", `${0.82 * Number(chart.getAttribute("width"))}px`);
    onStepClick(this.pane, ({ target }) => (target instanceof Element ? stepOf(target) : undefined), pick);
  }

  /** @param {import("./run.js").State} state */
  show({ point: { step } }) {
    for (const part of this.pane.querySelectorAll("[data-step]")) {
      part.classList.toggle("current", stepOf(part) === step);
    }
    const rows = abstractState(this.changes, step).map((variable) => element("tr", "",
      element("th", "", variable.name),
      element("td", classes({ changed: step > 0 && variable.step === step }), variable.value)));
    document.getElementById("abstract")?.replaceChildren(...rows);
    reveal(this.pane, boxesOf(this.pane, ".current").slice(0, 1));
  }
}

/**
 * Returns the step that a part of the comparison speaks of, if any.
 * @param {Element} part
 */
function stepOf(part) {
  const marked = part.closest("[data-step]");
  return marked ? Number(marked.getAttribute("data-step")) : undefined;
}

/**
 * Returns the latest change to each variable, up to a step.
 * @param {AbstractChange[]} changes
 * @param {number} step
 */
function abstractState(changes, step) {
  /** @type {Map<string, AbstractChange>} */
  const latest = new Map();
  for (const change of changes) {
    if (change.step <= step && latest.get(change.name)?.value !== change.value) latest.set(change.name, change);
  }
  return [...latest.values()];
}
