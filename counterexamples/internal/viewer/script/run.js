// The state at any point of the run.

import { clamp, lastAtMost } from "./lists.js";

/** @typedef {import("./data.js").Data} Data */
/** @typedef {import("./data.js").Link} Link */
/** @typedef {import("./data.js").Step} Step */

/** @typedef {{step: number, lap: number}} Point a step, and how often the loop has been gone round before it */

/**
 * @typedef {object} State what is shown at a point
 * @property {Point} point
 * @property {Step} step the step into the state
 * @property {string[]} values of the variables
 * @property {Map<number, string[]>} changes for each variable that the step changes, as in Step.marked
 * @property {Link[]} mail the links that hold messages
 * @property {(text: string) => string} inLap gives a text of the step the epochs that it has in this lap
 */

/** How laps.go marks an epoch. */
const EPOCH = /\ufff9(-?\d+)\ufffb/g;

/**
 * The values that one thing takes during the run.
 * @template Value
 */
class Timeline {
  /** @type {number[]} */
  steps = [];
  /** @type {Value[]} */
  values = [];

  /**
   * @param {number} step no earlier than those before
   * @param {Value} value
   */
  set(step, value) {
    this.steps.push(step);
    this.values.push(value);
  }

  /**
   * @param {number} step
   * @returns {Value | undefined}
   */
  at(step) {
    return this.values[lastAtMost(this.steps, step)];
  }
}

export class Playback {
  /** @param {Data} data */
  constructor({ run, steps }) {
    this.steps = steps;
    this.last = steps.length - 1;
    this.loop = run.loop;
    this.rise = BigInt(run.rise);
    /** @type {Timeline<string>[]} */
    this.variables = run.variables.map(() => new Timeline());
    /** @type {Map<string, Timeline<Link>>} */
    this.links = new Map();
    steps.forEach((step, i) => {
      for (const [variable, value] of Object.entries(step.changed)) this.variables[Number(variable)].set(i, value);
      for (const link of step.mail ?? []) {
        const ends = `${link.from} ${link.to}`, timeline = this.links.get(ends) ?? new Timeline();
        timeline.set(i, link);
        this.links.set(ends, timeline);
      }
    });
  }

  /**
   * Returns the nearest point that the run has. Only the steps of the loop have later laps.
   * @param {number} step
   * @param {number} lap
   * @returns {Point}
   */
  point(step, lap) {
    const nearest = clamp(step, 0, this.last);
    return { step: nearest, lap: this.loop !== null && nearest > this.loop ? lap : 0 };
  }

  /**
   * Returns the point some steps later or earlier, going round the loop if there is one.
   * @param {Point} point
   * @param {number} count
   * @returns {Point}
   */
  after({ step, lap }, count) {
    if (this.loop === null) return this.point(step + count, 0);
    const length = this.last - this.loop, taken = step + lap * length + count;
    const laps = Math.max(0, Math.ceil((taken - this.last) / length));
    return this.point(taken - laps * length, laps);
  }

  /**
   * @param {Point} point
   * @returns {State}
   */
  stateAt(point) {
    const step = this.steps[point.step], shift = this.rise * BigInt(point.lap);
    /** @param {string} text */
    const inLap = (text) => (this.rise === 0n ? text : text.replace(EPOCH, (_, n) => String(BigInt(n) + shift)));
    const values = this.variables.map((timeline) => inLap(timeline.at(point.step) ?? ""));
    /** @type {Map<number, string[]>} */
    const changes = new Map();
    for (const variable of point.step > 0 ? Object.keys(step.changed).map(Number) : []) {
      const before = this.variables[variable].at(point.step - 1) ?? "";
      changes.set(variable, (step.marked?.[variable] ?? ["", before, step.changed[variable]]).map(inLap));
    }
    const mail = [...this.links.values()]
      .flatMap((timeline) => timeline.at(point.step) ?? [])
      .filter((link) => link.messages.length > 0)
      .map((link) => ({ ...link, messages: link.messages.map(inLap) }))
      .sort((a, b) => a.from - b.from || a.to - b.to);
    return { point, step, values, changes, mail, inLap };
  }
}
