// The processes and their links, with the messages in flight.

import { TOP_LEVEL } from "./data.js";
import { byId, classes, element, setAttributes, shape } from "./dom.js";
import { networkReport } from "./mail.js";
import { CHARACTER, LINE, Nodes } from "./nodes.js";
import { Placement, boxAround } from "./placement.js";
import { boxesOf, reveal } from "./scroll.js";

/** @typedef {import("./data.js").Link} Link */
/** @typedef {import("./placement.js").Spot} Spot */
/** @typedef {import("./run.js").State} State */

/** Past so many links for each process, those that hold no message would only fill the picture with grey. */
const MOST_LINKS_EACH = 12;

/** If more links than this hold messages, only those of the first mover are drawn. */
const MOST_BUSY_LINKS = 30;

const ARROWHEAD = { width: 10, height: 10 };

export class Topology {
  pane = byId("network");
  wires = shape("g", {});
  overlay = shape("g", {});
  /** @type {{room: string, placement: Placement} | undefined} */
  placed = undefined;

  /**
   * @param {import("./data.js").Run} run
   * @param {import("./run.js").Playback} playback
   */
  constructor(run, playback) {
    this.run = run;
    this.nodes = new Nodes(run, playback);
    const dense = run.links.length > MOST_LINKS_EACH * run.processes.length;
    this.links = dense ? [] : run.links.filter(([from, to]) => from !== to);
    byId("topology").append(this.wires, this.overlay);
  }

  /** Places the nodes and draws the links, unless that is done for the pane's size. */
  place() {
    const width = this.pane.clientWidth, height = this.pane.clientHeight, room = `${width} ${height}`;
    if (this.placed?.room === room) return this.placed.placement;
    const node = this.nodes.fit(Math.min(200, width / 2 - 30));
    const placement = new Placement(this.run.processes.length, node, { width, height: height - 60 });
    this.placed = { room, placement };
    setAttributes(byId("topology"), { width: placement.width, height: placement.height });
    this.wires.replaceChildren(...this.links.map(([from, to]) => arrowAlong(placement.route(from, to), "rule")));
    return placement;
  }

  /** @param {State} state */
  show(state) {
    const placement = this.place();
    const busy = state.mail.filter(({ from, to }) => from !== to && from !== TOP_LEVEL && to !== TOP_LEVEL);
    const [mover] = state.step.movers;
    const routes = busy
      .filter(({ from, to }) => busy.length <= MOST_BUSY_LINKS || from === mover || to === mover)
      .map((link) => ({ link, spots: placement.route(link.from, link.to) }));
    this.overlay.replaceChildren(
      ...this.partedLinks(state).map(([a, b]) => pathAlong(placement.route(a, b), "harm thick dashed")),
      ...routes.map(({ spots }) => arrowAlong(spots, "send")),
      ...placement.boxes.map((box, process) => this.nodes.draw(process, box, state)),
      ...messageLabels(routes, placement));
    byId("remarks").replaceChildren(...this.run.variables.flatMap(({ process, name, blamed }, v) => {
      if (process !== TOP_LEVEL || !blamed) return [];
      const className = classes({ "change strong": state.changes.has(v) });
      return [element("div", className, element("span", "about", name), ` = ${state.values[v]}`)];
    }));
    if (busy.length > MOST_BUSY_LINKS) {
      byId("remarks").append(element("div", "faint", "Only the mover's mail is drawn."));
    }
    byId("traffic").replaceChildren(...networkReport(this.run, state));
    reveal(this.pane, boxesOf(this.pane, ".moved"));
  }

  /**
   * Returns the ends of each failed link, and of each link across a partition.
   * @param {State} state
   */
  partedLinks({ step }) {
    return (step.outages ?? [])
      .flatMap(({ sides: [a, b], isLink }) => (isLink ? [[a[0], b[0]]] : this.links.filter(([from, to]) =>
        (a.includes(from) && b.includes(to)) || (b.includes(from) && a.includes(to)))))
      .map((ends) => [...ends].sort((a, b) => a - b));
  }
}

/**
 * Labels each link with as much as fits beside the other labels: its first message, that message's type, or the number
 * of its messages. The table below the picture has them all.
 * @param {{link: Link, spots: Spot[]}[]} routes
 * @param {Placement} placement
 */
function messageLabels(routes, placement) {
  const taken = routes.map(({ spots }) => boxAround(spots[spots.length - 1], ARROWHEAD));
  return routes.flatMap(({ link: { messages }, spots }) => {
    const more = messages.length > 1 ? ` +${messages.length - 1}` : "";
    // A label lies nearer the receiver, so that the two directions of a link can be told apart.
    const choices = [0.68, 0.6, 0.76, 0.5, 0.84, 0.4].map((part) => spots[Math.floor(part * spots.length)]);
    const texts = [messages[0] + more, messages[0].split("(")[0] + more, String(messages.length)];
    for (const text of texts.filter((candidate) => candidate.length <= 30)) {
      const width = text.length * CHARACTER + 8, box = placement.freeBox({ width, height: LINE }, choices, taken);
      if (!box) continue;
      taken.push(box);
      return [shape("g", { class: "label send" },
        shape("title", {}, messages.join("\n")),
        shape("rect", { x: box.left, y: box.top, width, height: LINE, rx: 7 }),
        shape("text", { class: "middle", x: box.left + width / 2, y: box.top + 11 }, text))];
    }
    return [];
  });
}

/**
 * @param {Spot[]} spots
 * @param {string} className
 */
function pathAlong(spots, className) {
  const corners = spots.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`);
  return shape("path", { class: className, d: `M${corners.join("L")}` });
}

/**
 * @param {Spot[]} spots
 * @param {string} className
 */
function arrowAlong(spots, className) {
  const [before, tip] = spots.slice(-2);
  const degrees = Math.atan2(tip.y - before.y, tip.x - before.x) * 180 / Math.PI;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${degrees})`;
  const head = shape("path", { class: "solid", d: "M0 0l-6 -3v6z", transform });
  return shape("g", { class: className }, pathAlong(spots, ""), head);
}
