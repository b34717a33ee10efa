// The box of each process in the topology.

import { classes, shape } from "./dom.js";
import { clamp, greatest, groupBy } from "./lists.js";

/** @typedef {import("./run.js").State} State */

/** The measures of the topology's text, in pixels. */
export const CHARACTER = 6.7, LINE = 14;

const INSET = 6;

export class Nodes {
  /** How many characters fit a line. */
  characters = 0;

  /**
   * A node shows every variable that the finding is about. Others fill its lines, those that change first.
   * @param {import("./data.js").Run} run
   * @param {import("./run.js").Playback} playback
   */
  constructor(run, playback) {
    this.run = run;
    const changing = new Set(run.variables
      .filter((_, v) => playback.variables[v].values.length > 1).map(({ name }) => name));
    /** @param {number} v */
    const rank = (v) => 2 * Number(run.variables[v].blamed) + Number(changing.has(run.variables[v].name));
    const owned = groupBy(run.variables.keys(), (v) => run.variables[v].process);
    const lines = run.processes.length > 6 ? 2 : 4;
    this.shown = run.processes.map((_, process) => (owned.get(process) ?? [])
      .sort((a, b) => rank(b) - rank(a))
      .filter((v, i) => i < lines || run.variables[v].blamed));
    this.longestLine = greatest([
      ...run.processes.map(({ name }) => name.length),
      ...this.shown.flat().map((v) =>
        `${run.variables[v].name} = `.length + greatest(playback.variables[v].values.map((value) => value.length))),
    ]);
  }

  /**
   * Returns the size of a node, given the most that it may be wide.
   * @param {number} widest
   */
  fit(widest) {
    const padding = 2 * INSET;
    this.characters = clamp(this.longestLine, 6, Math.max(6, Math.floor((widest - padding) / CHARACTER)));
    const lines = 1 + greatest(this.shown.map((variables) => variables.length));
    return { width: Math.ceil(this.characters * CHARACTER) + padding, height: lines * LINE + 8 };
  }

  /**
   * @param {number} process
   * @param {import("./scroll.js").Box} box
   * @param {State} state
   */
  draw(process, { left, right, top, bottom }, { step, values, changes }) {
    const { name, fault } = this.run.processes[process], faulty = step.faulty?.includes(process) ?? false;
    const partitions = (step.outages ?? []).filter(({ isLink }) => !isLink);
    const [first, second] = [0, 1].map((side) => partitions.some(({ sides }) => sides[side].includes(process)));
    const className = classes({
      "moved": step.movers.includes(process), "faulty harm": faulty, "side-1": first, "side-2": second,
    });
    const x = (left + right) / 2, width = right - left;
    const lines = this.shown[process].map((v) => `${this.run.variables[v].name} = ${values[v]}`);
    return shape("g", { class: className },
      shape("title", {}, [faulty ? `${name} (${fault})` : name, ...lines].join("\n")),
      shape("rect", { class: "node", x: left, y: top, width, height: bottom - top, rx: 6 }),
      shape("text", { class: "name strong middle", x, y: top + LINE }, this.clip(name)),
      ...this.shown[process].flatMap((v, i) => {
        const y = top + (i + 2) * LINE, { name, blamed } = this.run.variables[v];
        const text = shape("text", { class: classes({ "change strong": changes.has(v) }), x: left + INSET, y },
          this.clip(lines[i]));
        const underline = { x: left + INSET, y: y + 2, width: this.clip(name).length * CHARACTER, height: 1.5 };
        return blamed ? [text, shape("rect", { class: "about", ...underline })] : [text];
      }));
  }

  /** @param {string} text */
  clip(text) {
    const characters = [...text];
    return characters.length > this.characters ? `${characters.slice(0, this.characters - 1).join("")}…` : text;
  }
}
