// Where the nodes, links and labels of the topology lie. Nothing is scaled, so that text keeps its size.

import { clamp } from "./lists.js";

/** @typedef {import("./scroll.js").Box} Box */
/** @typedef {{x: number, y: number}} Spot */
/** @typedef {{width: number, height: number}} Size */

/** The space around the nodes, and the least and the most between two of them. */
const RIM = 8, NARROWEST_GAP = 32, WIDEST_GAP = 130;

/** Nodes in order round the edge of a rectangle, which is as wide as there is room for. */
export class Placement {
  /** @type {Map<string, Spot[]>} the routes that were asked for */
  routes = new Map();

  /**
   * @param {number} count of nodes, at least two
   * @param {Size} node
   * @param {Size} room the nodes may take more than its height
   */
  constructor(count, node, room) {
    const fitting = Math.floor((room.width - 2 * RIM + NARROWEST_GAP) / (node.width + NARROWEST_GAP));
    const columns = Math.max(2, Math.min(fitting, Math.ceil(count / 4) + 1));
    const onEachSide = Math.max(0, Math.ceil((count - 2 * columns) / 2));
    const onTop = count === 2 ? 2 : Math.floor(count / 2) - onEachSide, below = count - 2 * onEachSide - onTop;
    const rows = onEachSide + (below > 0 ? 2 : 1);
    const gapX = clamp((room.width - 2 * RIM - columns * node.width) / (columns - 1), NARROWEST_GAP, WIDEST_GAP);
    const gapY = clamp((room.height - 2 * RIM - rows * node.height) / Math.max(1, rows - 1), NARROWEST_GAP, 70);
    this.node = node;
    this.width = Math.floor(2 * RIM + columns * node.width + (columns - 1) * gapX);
    this.height = Math.floor(2 * RIM + rows * node.height + (rows - 1) * gapY);
    /** @type {(column: number, row: number) => Spot} */
    const spot = (column, row) => ({
      x: RIM + node.width / 2 + column * (node.width + gapX),
      y: RIM + node.height / 2 + row * (node.height + gapY),
    });
    /** @type {(length: number, spotAt: (i: number) => Spot) => Spot[]} */
    const line = (length, spotAt) => Array.from({ length }, (_, i) => spotAt(i));
    this.centres = [
      ...line(onTop, (i) => spot((columns - onTop) / 2 + i, 0)),
      ...line(onEachSide, (i) => spot(columns - 1, 1 + i)),
      ...line(below, (i) => spot((columns + below) / 2 - 1 - i, rows - 1)),
      ...line(onEachSide, (i) => spot(0, onEachSide - i)),
    ];
    this.boxes = this.centres.map((centre) => boxAround(centre, node));
  }

  /**
   * Returns spots along the part of a link that its ends do not cover. It bends inwards to pass other nodes.
   * @param {number} from
   * @param {number} to
   */
  route(from, to) {
    const key = `${from} ${to}`, spots = this.routes.get(key) ?? this.findRoute(from, to);
    this.routes.set(key, spots);
    return spots;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  findRoute(from, to) {
    const a = this.centres[from], b = this.centres[to];
    const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
    const inwards = { x: this.width / 2 - middle.x, y: this.height / 2 - middle.y };
    const others = this.boxes.filter((_, node) => node !== from && node !== to);
    /** @type {Spot[]} */
    let spots = [];
    for (const bend of [0, 0.5, 1, 1.5]) {
      const pull = { x: middle.x + bend * inwards.x, y: middle.y + bend * inwards.y };
      spots = curve(a, pull, b).filter((spot) => !covers(this.boxes[from], spot) && !covers(this.boxes[to], spot));
      if (!spots.some((spot) => others.some((box) => covers(box, spot)))) break;
    }
    return spots;
  }

  /**
   * Returns a box at one of some spots that lies within the picture and clear of all others, if there is one.
   * @param {Size} size
   * @param {Spot[]} spots the best first
   * @param {Box[]} labels
   */
  freeBox(size, spots, labels) {
    const taken = [...this.boxes, ...labels];
    return spots.map((spot) => boxAround(spot, size)).find((box) =>
      box.left >= 0 && box.right <= this.width && box.top >= 0 && box.bottom <= this.height &&
      !taken.some((other) => overlap(box, other)));
  }
}

/**
 * Returns spots a few pixels apart on a quadratic curve.
 * @param {Spot} a
 * @param {Spot} pull
 * @param {Spot} b
 */
function curve(a, pull, b) {
  const count = Math.ceil(Math.hypot(b.x - a.x, b.y - a.y) / 3);
  return Array.from({ length: count + 1 }, (_, i) => {
    const t = i / count, u = 1 - t;
    return { x: u * u * a.x + 2 * u * t * pull.x + t * t * b.x, y: u * u * a.y + 2 * u * t * pull.y + t * t * b.y };
  });
}

/**
 * @param {Spot} centre
 * @param {Size} size
 * @returns {Box}
 */
export function boxAround({ x, y }, { width, height }) {
  return { left: x - width / 2, right: x + width / 2, top: y - height / 2, bottom: y + height / 2 };
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return a.left < b.right + 1 && b.left < a.right + 1 && a.top < b.bottom + 1 && b.top < a.bottom + 1;
}

/**
 * @param {Box} box
 * @param {Spot} spot
 */
function covers(box, { x, y }) {
  return overlap(box, { left: x, right: x, top: y, bottom: y });
}
