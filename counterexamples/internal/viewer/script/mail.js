// The messages in flight, and what is wrong with the network.

import { processName } from "./data.js";
import { element } from "./dom.js";

/**
 * @param {import("./data.js").Run} run
 * @param {import("./run.js").State} state
 */
export function networkReport(run, { step, mail }) {
  const outages = (step.outages ?? []).map(({ text }) => element("div", "outage harm", text));
  if (mail.length === 0) return outages;
  const rows = mail.map(({ from, to, messages }) => element("tr", "",
    element("th", "", `${processName(run, from)} → ${processName(run, to)}`),
    element("td", "send", messages.join(", "))));
  return [...outages, element("h2", "", "In flight"), element("table", "", ...rows)];
}
