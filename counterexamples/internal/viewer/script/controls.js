// The buttons, the slider and the keys that step through the run.

import { byId, setAttributes } from "./dom.js";

/** @typedef {import("./run.js").Playback} Playback */
/** @typedef {import("./run.js").Point} Point */

/**
 * The keys that step, each with the axis along which it scrolls a pane instead, if it does.
 * @type {Map<string, {steps: number, axis?: "x" | "y"}>}
 */
const KEYS = new Map([
  ["j", { steps: 1 }], ["k", { steps: -1 }],
  ["ArrowRight", { steps: 1, axis: "x" }], ["ArrowLeft", { steps: -1, axis: "x" }],
  ["ArrowDown", { steps: 1, axis: "y" }], ["ArrowUp", { steps: -1, axis: "y" }],
  ["PageDown", { steps: 10, axis: "y" }], ["PageUp", { steps: -10, axis: "y" }],
  ["End", { steps: Infinity, axis: "y" }], ["Home", { steps: -Infinity, axis: "y" }],
]);

const BUTTONS = { first: -Infinity, back: -1, next: 1, last: Infinity };

export class Controls {
  /** @type {Point} */
  point = { step: 0, lap: 0 };
  slider = /** @type {HTMLInputElement} */ (byId("slider"));

  /**
   * @param {Playback} playback
   * @param {number} omitted the number of steps before the first state
   * @param {(point: Point) => void} go
   */
  constructor(playback, omitted, go) {
    this.playback = playback;
    this.omitted = omitted;
    this.go = go;
    for (const [id, steps] of Object.entries(BUTTONS)) byId(id).addEventListener("click", () => go(this.after(steps)));
    this.slider.max = String(playback.last);
    this.slider.addEventListener("input", () => go({ step: this.slider.valueAsNumber, lap: this.point.lap }));
    document.addEventListener("keydown", (event) => this.press(event));
    // The widest position sets the room for all, so that the slider stays where it is.
    const digits = 2 * String(omitted + playback.last).length, words = playback.loop === null ? 2 : 7;
    byId("position").style.minWidth = `${digits + words}ch`;
  }

  /** @param {number} steps infinite for an end of the run */
  after(steps) {
    return Number.isFinite(steps) ? this.playback.after(this.point, steps) : this.playback.point(steps, this.point.lap);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const pane = document.activeElement?.closest(".pane, #legend");
    if (event.key === "Escape" && pane?.matches(".pane")) this.focus();
    const key = KEYS.get(event.key);
    if (!key || (pane && key.axis && scrollsAlong(pane, key.axis))) return;
    event.preventDefault();
    this.go(this.after(key.steps));
  }

  /** Makes all keys step. */
  focus() {
    this.slider.focus({ preventScroll: true });
  }

  /**
   * Goes to a step that was clicked.
   * @param {number} step
   */
  pick(step) {
    this.go({ step, lap: this.point.lap });
    this.focus();
  }

  /** @param {Point} point */
  show(point) {
    this.point = point;
    const lap = point.lap > 0 ? `, lap ${point.lap + 1}` : "";
    const position = `${this.omitted + point.step} / ${this.omitted + this.playback.last}${lap}`;
    byId("position").textContent = position;
    this.slider.valueAsNumber = point.step;
    setAttributes(this.slider, { "aria-valuetext": position });
    // A button that is really disabled would lose the focus.
    for (const [id, steps] of Object.entries(BUTTONS)) {
      const target = this.after(steps);
      setAttributes(byId(id), { "aria-disabled": target.step === point.step && target.lap === point.lap });
    }
  }
}

/**
 * @param {Element} pane
 * @param {"x" | "y"} axis
 */
function scrollsAlong(pane, axis) {
  return axis === "x" ? pane.scrollWidth > pane.clientWidth : pane.scrollHeight > pane.clientHeight;
}
