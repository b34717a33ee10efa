// Shows the panes that have a place of their own, and one of the others.

import { byId, setAttributes } from "./dom.js";

export class Tabs {
  /** @type {string[]} the panes that have a place of their own */
  pinned = [];
  /** @type {string[]} the panes that were picked, the latest first */
  picked = [];

  /**
   * @param {string[]} panes the ids of those that have anything to show
   * @param {() => void} changed
   */
  constructor(panes, changed) {
    this.panes = panes;
    this.changed = changed;
    this.buttons = new Map([...byId("tabs").querySelectorAll("button")]
      .map((button) => [button.getAttribute("aria-controls") ?? "", button]));
    for (const [pane, button] of this.buttons) button.addEventListener("click", () => this.pick(pane));
  }

  /** @param {string[]} pinned */
  pin(pinned) {
    this.pinned = pinned;
    const tabbed = [...this.buttons.keys()].filter((pane) => this.panes.includes(pane) && !pinned.includes(pane));
    const front = this.picked.find((pane) => tabbed.includes(pane)) ?? tabbed[0];
    for (const [pane, button] of this.buttons) {
      button.hidden = !tabbed.includes(pane);
      setAttributes(button, { "aria-pressed": pane === front });
      byId(pane).hidden = pane !== front && !(pinned.includes(pane) && this.panes.includes(pane));
    }
  }

  /** @param {string} pane */
  pick(pane) {
    this.picked = [pane, ...this.picked.filter((other) => other !== pane)];
    this.pin(this.pinned);
    this.changed();
  }
}
