// Arranges the panes for the size of the window. The arrangement does not depend on the step, so that nothing jumps.
//
//   wider    the diagram | the variables | a tab, and the spec under both
//   wide     the diagram | a tab over the spec
//   stacked  the diagram over a tab
//   tabbed   the diagram is one of the tabs
//
// The diagram has the captions beside its lanes if all of that fits. Otherwise the current caption has a pane under it.

import { byId, setMeasure } from "./dom.js";
import { clamp, greatest } from "./lists.js";
import { boxesOf, reveal } from "./scroll.js";

/** The least widths, in pixels: of a wide window, of the panes beside the diagram, and of two columns of those. */
const WIDE_WINDOW = 880, SIDE_PANES = 410, TWO_COLUMNS = 820;

/** The least heights: of the diagram, of the tabs' buttons, and of each of two stacked panes. */
const DIAGRAM_HEIGHT = 84, TABS_HEIGHT = 30, STACKED_HEIGHT = 140;

const SCROLL_BAR = 16;

/** The panes that have a place of their own in each arrangement. */
const PINNED = { wider: ["diagram", "spec", "state"], wide: ["diagram", "spec"], stacked: ["diagram"], tabbed: [] };

export class Layout {
  /**
   * @param {import("./data.js").Drawing[]} drawings
   * @param {import("./diagram.js").Diagram} diagram
   * @param {import("./caption.js").Caption} caption
   * @param {import("./tabs.js").Tabs} tabs
   */
  constructor([compact, captioned], diagram, caption, tabs) {
    this.compact = compact;
    /** @type {import("./data.js").Drawing | undefined} */
    this.captioned = captioned;
    this.tallestRow = greatest(captioned?.measures.tops.map((top, i) => captioned.measures.bottoms[i] - top) ?? []);
    this.diagram = diagram;
    this.caption = caption;
    this.tabs = tabs;
  }

  arrange() {
    const wide = innerWidth >= WIDE_WINDOW;
    setMeasure("--explanation-height", 0.22 * innerHeight);
    if (!this.arrangeCaptioned(wide)) this.arrangeCompact(wide);
    const explanation = byId("explanation");
    explanation.scrollTop = 0;
    reveal(explanation, boxesOf(explanation, ".decides"));
  }

  /**
   * @param {boolean} wide
   * @returns {boolean} whether it fits
   */
  arrangeCaptioned(wide) {
    if (!this.captioned) return false;
    const width = this.widthOf(this.captioned), height = byId("main").clientHeight;
    const needed = this.tallestRow + this.captioned.measures.headsHeight + SCROLL_BAR;
    if (width > innerWidth - (wide ? SIDE_PANES : 0) || needed > height - TABS_HEIGHT) return false;
    this.diagram.use(this.captioned);
    this.caption.hide();
    if (wide) this.putSideBySide(width);
    else this.stackIfRoom(needed, height);
    return true;
  }

  /** @param {boolean} wide */
  arrangeCompact(wide) {
    this.diagram.use(this.compact);
    const main = byId("main"), others = DIAGRAM_HEIGHT + SCROLL_BAR + (wide ? 0 : TABS_HEIGHT);
    setMeasure("--caption-most", innerHeight);
    if (wide) this.putSideBySide(this.widthOf(this.compact));
    else this.use("tabbed");
    // A long caption takes room from the panes at its side, and from the explanation.
    if (wide && this.caption.fit(main.clientHeight).shrunk) this.putSideBySide(0.68 * innerWidth);
    const { tallest } = this.caption.fit(main.clientHeight);
    const lacking = tallest + others - main.clientHeight;
    if (lacking > 0) shortenExplanation(lacking);
    const most = Math.max(main.clientHeight - others, main.clientHeight / 2);
    setMeasure("--caption-least", Math.min(tallest, most));
    setMeasure("--caption-most", most);
    if (!wide) this.stackIfRoom(0, main.clientHeight - tallest);
  }

  /**
   * @param {number} needed the height that the diagram needs for its tallest row
   * @param {number} room the height for the diagram and the tabs
   */
  stackIfRoom(needed, room) {
    const least = Math.max(needed, STACKED_HEIGHT);
    setMeasure("--diagram-least", least);
    this.use(least + TABS_HEIGHT + STACKED_HEIGHT <= room ? "stacked" : "tabbed");
  }

  /** @param {number} wanted the width for the diagram */
  putSideBySide(wanted) {
    const width = clamp(wanted, 0.42 * innerWidth, innerWidth - SIDE_PANES);
    setMeasure("--left-width", Math.floor(width));
    const hasSecondColumn = this.tabs.panes.some((pane) => !PINNED.wider.includes(pane));
    this.use(hasSecondColumn && innerWidth - width >= TWO_COLUMNS ? "wider" : "wide");
  }

  /** @param {keyof typeof PINNED} arrangement */
  use(arrangement) {
    document.body.dataset.layout = arrangement;
    this.tabs.pin(PINNED[arrangement]);
  }

  /** @param {import("./data.js").Drawing} drawing */
  widthOf(drawing) {
    return this.diagram.numbersWidth + drawing.measures.width + SCROLL_BAR;
  }
}

/**
 * Takes some pixels from the explanation, but none that the false condition needs.
 * @param {number} wanted
 */
function shortenExplanation(wanted) {
  const pane = byId("explanation"), needed = 8 + greatest(boxesOf(pane, ".decides").map((box) => box.height));
  setMeasure("--explanation-height", clamp(pane.offsetHeight - wanted, needed, pane.offsetHeight));
}
