// The data that the Go package writes into the page. All values are already spelled.
// A process is an index into Run.processes, or TOP_LEVEL. A step is an index into Data.steps, where 0 is the start.

import { byId } from "./dom.js";

export const TOP_LEVEL = -1;

/**
 * @typedef {object} Data
 * @property {Run} run
 * @property {Step[]} steps
 * @property {Drawing[]} drawings the compact one first
 */

/**
 * @typedef {object} Run
 * @property {{name: string, fault: string}[]} processes each with the word for it while it is faulty
 * @property {number} firstLane the process in the diagram's first lane
 * @property {[number, number][]} links
 * @property {Variable[]} variables
 * @property {{name: string, text: string}[]} sources
 * @property {number} omitted the number of steps before the first state
 * @property {number | null} loop the state that the last step returns to
 * @property {string} rise what a lap of the loop adds to every epoch
 * @property {Place[]} blamed the lines that the finding is about, the deciding one first
 * @property {AbstractChange[]} abstract in the order of their steps
 */

/**
 * @typedef {object} Step
 * @property {Paragraph[]} caption
 * @property {string} [marker] what is said between this step and the next
 * @property {number[]} movers
 * @property {number[]} [senders] of the messages that are received
 * @property {Record<number, string>} changed new values, by index into Run.variables
 * @property {Record<number, string[]>} [marked] those that have parts, in threes: what stayed, went and came
 * @property {Link[]} [mail] the links that changed, with their new contents
 * @property {number[]} [faulty]
 * @property {Outage[]} [outages]
 */

/** @typedef {{process: number, name: string, blamed: boolean}} Variable blamed if the finding is about it */
/** @typedef {{source: number, line: number, label: string}} Place a line of Run.sources[source], if that is held */
/** @typedef {{text: string, tone?: string}} Line its tone is a class */
/** @typedef {{head: Line, effects?: Line[], place?: Place}} Paragraph */
/** @typedef {{from: number, to: number, messages: string[]}} Link */
/** @typedef {{text: string, sides: [number[], number[]], isLink: boolean}} Outage a partition or a failed link */
/** @typedef {{step: number, name: string, value: string}} AbstractChange of a variable of the abstract system */

/**
 * @typedef {object} Drawing
 * @property {Measures} measures
 * @property {{top: number, bottom: number, markup: string}[]} layers from back to front
 */

/**
 * @typedef {object} Measures of a drawing, in pixels
 * @property {boolean} captioned whether the captions stand beside the lanes
 * @property {number} width
 * @property {number} height
 * @property {number} left of the first lane's column
 * @property {number} pitch the width of a lane's column
 * @property {number[]} tops of each step's row
 * @property {number[]} bottoms
 * @property {string} heads markup with the names of the lanes
 * @property {number} headsHeight
 */

/** @returns {Data} */
export function readData() {
  return JSON.parse(byId("data").textContent ?? "");
}

/**
 * @param {Run} run
 * @param {number} process
 */
export function processName(run, process) {
  return run.processes[process]?.name ?? "top-level";
}
