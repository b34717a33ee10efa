// The space-time diagram. Go has drawn it in layers, of which only those near the view are in the page.

import { onStepClick } from "./click.js";
import { byId, classes, element, setAttributes, setMeasure, shape } from "./dom.js";
import { lastAtMost } from "./lists.js";
import { reveal } from "./scroll.js";

/** @typedef {import("./data.js").Data} Data */
/** @typedef {import("./data.js").Drawing} Drawing */

export class Diagram {
  pane = byId("diagram");
  current = 0;
  /** @type {Element[]} one for each layer */
  groups = [];

  /**
   * @param {Data} data
   * @param {(step: number) => void} pick
   */
  constructor({ run, steps, drawings }, pick) {
    this.run = run;
    this.steps = steps;
    this.drawing = drawings[0];
    this.numbersWidth = 16 + 8 * String(run.omitted + steps.length - 1).length;
    setMeasure("--numbers-width", this.numbersWidth);
    this.pane.addEventListener("scroll", () => this.fill());
    for (const id of ["run", "numbers"]) {
      onStepClick(byId(id), (event) => this.stepAt(event.clientY - byId("run").getBoundingClientRect().top), pick);
    }
  }

  /** @param {Drawing} drawing */
  use(drawing) {
    if (drawing === this.drawing && this.groups.length > 0) return;
    this.drawing = drawing;
    const { width, height, heads, headsHeight } = drawing.measures;
    setAttributes(byId("heads"), { width, height: headsHeight });
    byId("heads").innerHTML = heads; // the canvas has escaped its text, here and in the layers
    setAttributes(byId("layers"), { width, height });
    byId("layers").replaceChildren();
    this.groups = drawing.layers.map(() => byId("layers").appendChild(shape("g", {})));
  }

  /** @param {number} y */
  stepAt(y) {
    return Math.max(0, lastAtMost(this.drawing.measures.tops, y));
  }

  /** Puts into the page what is near the view, and takes out the rest. */
  fill() {
    const top = this.pane.scrollTop - this.pane.clientHeight, bottom = top + 3 * this.pane.clientHeight;
    this.drawing.layers.forEach((layer, i) => {
      const near = layer.bottom > top && layer.top < bottom;
      if (near !== this.groups[i].hasChildNodes()) this.groups[i].innerHTML = near ? layer.markup : "";
    });
    byId("layers").querySelector(".current")?.classList.remove("current");
    byId("layers").querySelector(`[data-step="${this.current}"]`)?.classList.add("current");
    const labels = [];
    for (let step = this.stepAt(top); step <= this.stepAt(bottom); step++) labels.push(...this.labelsOf(step));
    byId("numbers").replaceChildren(...labels);
  }

  /**
   * Returns the number of a step, and the marker that follows it, if any.
   * @param {number} step
   */
  labelsOf(step) {
    const { tops, bottoms } = this.drawing.measures, { marker } = this.steps[step];
    const className = classes({ number: true, current: step === this.current });
    const number = element("div", className, String(this.run.omitted + step));
    number.style.top = `${tops[step]}px`;
    number.style.height = `${bottoms[step] - tops[step]}px`;
    if (!marker) return [number];
    const words = element("div", "marker", marker);
    words.style.top = `${bottoms[step]}px`;
    return [number, words];
  }

  /** @param {import("./run.js").State} state */
  show({ point, step }) {
    this.current = point.step;
    const { tops, bottoms, left, pitch, headsHeight } = this.drawing.measures;
    const cursor = byId("cursor");
    cursor.style.top = `${tops[point.step]}px`;
    cursor.style.height = `${bottoms[point.step] - tops[point.step]}px`;

    const row = cursor.getBoundingClientRect();
    /**
     * @param {number} process
     * @param {number} lanes how many lanes' widths to show on each side of its line
     */
    const around = (process, lanes) => {
      const x = row.left + left + (Math.max(0, process - this.run.firstLane) + 0.5) * pitch;
      return { left: x - lanes * pitch, right: x + lanes * pitch, top: row.top, bottom: row.bottom };
    };
    const movers = step.movers.length > 0 ? step.movers : [this.run.firstLane];
    const closing = point.step === this.steps.length - 1 ? byId("closing").getBoundingClientRect().bottom : 0;
    // As far as there is room, also show the move's label, its sender, and the steps around it.
    reveal(this.pane, [
      ...movers.map((process) => around(process, 0.5)),
      { ...around(movers[0], 1.2), bottom: Math.max(row.bottom, closing) },
      ...(step.senders ?? []).map((process) => around(process, 0.5)),
      { ...around(movers[0], 0.5), top: row.top - 60, bottom: row.bottom + 60 },
    ], { left: this.numbersWidth, top: headsHeight });
    this.fill();
  }
}
