// The tables of all variables, with what the current step changes.

import { TOP_LEVEL, processName } from "./data.js";
import { byId, classes, element } from "./dom.js";
import { greatest, groupBy } from "./lists.js";
import { networkReport } from "./mail.js";
import { boxesOf, reveal } from "./scroll.js";

/** @typedef {import("./run.js").State} State */

export class Variables {
  pane = byId("state");

  /** @param {import("./data.js").Run} run */
  constructor(run) {
    this.run = run;
    const owners = groupBy(run.variables.keys(), (variable) => run.variables[variable].process);
    // Processes with the same variables share a table.
    this.tables = [...groupBy(owners, ([process, variables]) =>
      JSON.stringify([process === TOP_LEVEL, variables.map((variable) => run.variables[variable].name)])).values()];
  }

  /** @param {State} state */
  show(state) {
    byId("variables").replaceChildren(...this.tables.map((owners) => this.table(owners, state)));
    byId("mail").replaceChildren(...networkReport(this.run, state));
    // The globals come first in the pane, but the mover's own variables count most.
    const cells = ["table:not(.global) .changed", ".changed"].flatMap((cell) => [...this.pane.querySelectorAll(cell)]);
    const table = cells[0]?.closest("table");
    if (!table) return;
    reveal(this.pane, cells.map((cell) => cell.getBoundingClientRect()), {
      left: greatest(boxesOf(table, "tbody th").map((box) => box.width)),
      top: greatest(boxesOf(table, "thead").map((box) => box.height)),
    });
  }

  /**
   * @param {[number, number[]][]} owners processes, each with its variables
   * @param {State} state
   */
  table(owners, state) {
    const [[firstProcess, firstVariables]] = owners;
    const names = firstVariables.map((variable) => {
      const { name, blamed } = this.run.variables[variable];
      return element("th", classes({ about: blamed }), name);
    });
    let rows = [
      [element("th", ""), ...names],
      ...owners.map(([process, owned]) => [this.heading(process, state), ...owned.map((v) => cellOf(v, state))]),
    ];
    // The longer side runs down the page.
    if (names.length >= owners.length) rows = rows[0].map((_, column) => rows.map((row) => row[column]));
    const [first, ...rest] = rows.map((row) => element("tr", "", ...row));
    return element("table", classes({ global: firstProcess === TOP_LEVEL }),
      element("thead", "", first), element("tbody", "", ...rest));
  }

  /**
   * @param {number} process
   * @param {State} state
   */
  heading(process, { step }) {
    if (process === TOP_LEVEL) return element("th", "", "global");
    const name = processName(this.run, process), faulty = step.faulty?.includes(process) ?? false;
    return element("th", classes({ harm: faulty, moved: step.movers.includes(process) }),
      faulty ? `${name} (${this.run.processes[process].fault})` : name);
  }
}

/**
 * Returns the cell of a variable. It strikes out what went, and stresses what came.
 * @param {number} variable
 * @param {State} state
 */
function cellOf(variable, state) {
  const pieces = state.changes.get(variable);
  if (!pieces) return element("td", "", state.values[variable]);
  const cell = element("td", "changed");
  for (let i = 0; i < pieces.length; i += 3) {
    const [stayed, went = "", came = ""] = pieces.slice(i, i + 3);
    cell.append(stayed);
    if (went) cell.append(struckOut(went));
    // Without a space, a browser takes a minus between two numbers for a hyphen, and may end the line with it.
    if (went && came && !went.endsWith(" ")) cell.append(" ");
    if (came) cell.append(element("ins", "", came));
  }
  return cell;
}

/**
 * The line leaves out each minus, which it would hide.
 * @param {string} text
 */
function struckOut(text) {
  return element("del", "", ...text.split(/(-)/).map((part) => (part === "-" ? part : element("s", "", part))));
}
