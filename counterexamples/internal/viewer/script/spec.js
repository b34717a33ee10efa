// The text of the spec, with the lines of the current step and of the finding.

import { byId, element, setAttributes } from "./dom.js";

/** @typedef {{source: number, line: number}} SourceLine */

export class Spec {
  pane = byId("source");
  /** The index of the file that is shown. */
  source = -1;
  /** @type {SourceLine[]} */
  current = [];

  /**
   * @param {import("./data.js").Run} run
   * @param {number} last the last step
   */
  constructor(run, last) {
    this.run = run;
    this.last = last;
    this.buttons = run.sources.map(({ name }, source) => {
      const button = element("button", "", name.split(/[/\\]/).at(-1) ?? "");
      button.title = name;
      button.addEventListener("click", () =>
        this.showLine([...this.current, ...run.blamed].find((at) => at.source === source) ?? { source, line: 1 }));
      return button;
    });
    byId("files").append(...this.buttons);
  }

  /**
   * Shows the line of the move. At the two ends of the run, it shows the line of the finding instead.
   * @param {import("./run.js").State} state
   */
  show({ point, step }) {
    this.current = step.caption.flatMap(({ place }) => place ?? []);
    const atAnEnd = point.step === 0 || point.step === this.last;
    const wanted = [...(atAnEnd ? this.run.blamed : []), ...this.current].find(({ source }) => source >= 0);
    if (wanted) this.showLine(wanted);
    else this.open(Math.max(0, this.source));
  }

  /** @param {SourceLine} at */
  showLine(at) {
    this.open(at.source);
    const line = this.lineAt(at);
    if (!line) return;
    // A move's code follows its line, so most of the room is left below.
    const above = Math.max(0, Math.min(this.pane.clientHeight / 4, this.pane.clientHeight - line.offsetHeight));
    this.pane.scrollTop = line.offsetTop - above;
  }

  /**
   * Shows a file, and marks its lines.
   * @param {number} source
   */
  open(source) {
    if (source !== this.source) {
      this.source = source;
      this.buttons.forEach((button, i) => setAttributes(button, { "aria-pressed": i === source }));
      this.pane.replaceChildren();
      this.run.sources[source].text.replace(/\n$/, "").split("\n").forEach((text, i) => {
        setAttributes(this.pane.appendChild(element("div", "", text)), { "data-line": i + 1 });
      });
      for (const at of this.run.blamed) this.lineAt(at)?.classList.add("blamed");
    }
    for (const line of this.pane.querySelectorAll(".current")) line.classList.remove("current");
    for (const at of this.current) this.lineAt(at)?.classList.add("current");
  }

  /** @param {SourceLine} at */
  lineAt({ source, line }) {
    const found = source === this.source ? this.pane.children[line - 1] : undefined;
    return found instanceof HTMLElement ? found : undefined;
  }
}
