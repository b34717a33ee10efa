// The caption of the current step: who does what, and all that it changes and sends.

import { byId, classes, element, setAttributes } from "./dom.js";
import { greatest } from "./lists.js";

/** @typedef {import("./data.js").Paragraph} Paragraph */
/** @typedef {import("./data.js").Step} Step */

/** The ways to set a caption, the most legible first. Each has a class, and the share of the room that it may take. */
const SETTINGS = [{ name: "", share: 0.35 }, { name: "small", share: 0.55 }, { name: "dense", share: 1 }];

/** How many of the longest captions are measured. */
const MEASURED = 24;

export class Caption {
  pane = byId("caption");

  /** @param {Step[]} steps */
  constructor(steps) {
    const sizes = steps.map(({ caption }) => caption
      .flatMap(({ head, effects = [] }) => [head, ...effects])
      .reduce((size, line) => size + 1 + line.text.length / 40, 0));
    this.longest = [...steps.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, MEASURED).map((i) => steps[i]);
  }

  /**
   * Picks the first setting in which every caption keeps to its share of the room, or else the last.
   * @param {number} room the height that the caption shares with the diagram
   * @returns {{tallest: number, shrunk: boolean}} the height of the tallest caption, and whether it is set smaller
   */
  fit(room) {
    const padding = 14;
    const samples = this.longest.map((step) => captionOf(step, (text) => text));
    this.pane.replaceChildren(...samples);
    this.pane.tabIndex = 0;
    let tallest = 0, shrunk = false;
    for (const setting of SETTINGS) {
      this.pane.className = `pane ${setting.name}`;
      shrunk = setting !== SETTINGS[0];
      tallest = greatest(samples.map((sample) => sample.offsetHeight)) + padding;
      if (tallest <= setting.share * room) break;
    }
    this.pane.replaceChildren();
    return { tallest, shrunk };
  }

  /** Leaves the caption to screen readers. */
  hide() {
    this.pane.className = "pane spoken";
    this.pane.tabIndex = -1;
  }

  /** @param {import("./run.js").State} state */
  show({ step, inLap }) {
    const caption = captionOf(step, inLap);
    for (const link of caption.querySelectorAll("button")) link.tabIndex = this.pane.tabIndex;
    this.pane.replaceChildren(caption);
    this.pane.scrollTop = 0;
  }
}

/**
 * @param {Step} step
 * @param {(text: string) => string} inLap
 */
function captionOf({ caption }, inLap) {
  return element("div", classes({ several: caption.length > 3 }), ...caption.map((move) => paragraphOf(move, inLap)));
}

/**
 * @param {Paragraph} paragraph
 * @param {(text: string) => string} inLap
 */
function paragraphOf({ head, effects = [], place }, inLap) {
  const heading = element("div", `head ${head.tone ?? ""}`, inLap(head.text));
  if (place) {
    const link = element("button", "place", place.label);
    setAttributes(link, { "data-source": place.source, "data-line": place.line });
    link.disabled = place.source < 0;
    heading.append(" ", link);
  }
  return element("div", "move", heading,
    ...effects.map(({ text, tone = "" }) => element("div", `effect ${tone}`, inLap(text))));
}
