// Keeps the current point in the address: "#7" is step 7, and "#7-lap2" is that step the second time round the loop.
// A page in a frame has no address of its own, so there the page around it may post {step: 7}.

/** @typedef {import("./run.js").Point} Point */

/** Browsers refuse to rewrite an address more often than this, in milliseconds. */
const REWRITE_PAUSE = 350;

export class Address {
  /** @type {string | undefined} the fragment that waits for the end of a pause */
  pending = undefined;
  pausing = false;

  /**
   * @param {number} omitted the number of steps before the first state
   * @param {(point: Point) => void} go
   */
  constructor(omitted, go) {
    this.omitted = omitted;
    window.addEventListener("hashchange", () => go(this.read()));
    window.addEventListener("message", ({ source, data }) => {
      const step = data?.step;
      if (source !== window.parent || typeof step !== "number" || Number.isNaN(step)) return;
      go({ step: Math.trunc(step) - omitted, lap: 0 });
    });
  }

  /** @returns {Point} which the run may not have */
  read() {
    const [, step = "0", lap = "1"] = /^#(\d+)(?:-lap([1-9]\d{0,8}))?$/.exec(location.hash) ?? [];
    return { step: Number(step) - this.omitted, lap: Number(lap) - 1 };
  }

  /** @param {Point} point */
  write({ step, lap }) {
    if (window.parent !== window) return;
    this.pending = `#${this.omitted + step}${lap > 0 ? `-lap${lap + 1}` : ""}`;
    if (!this.pausing) this.flush();
  }

  flush() {
    this.pausing = this.pending !== undefined;
    if (!this.pausing) return;
    history.replaceState(null, "", this.pending);
    this.pending = undefined;
    setTimeout(() => this.flush(), REWRITE_PAUSE);
  }
}
