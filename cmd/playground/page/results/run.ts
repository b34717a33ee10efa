// The trace viewer, in a sandboxed frame.
import type { Run } from "../../engine/protocol";
import { button, download, element } from "../dom";

export class RunView {
  private readonly title = element("div", { className: "heading" });
  private readonly enlarge = button("Enlarge", () => this.setEnlarged(!this.enlarged), "quiet enlarge");
  private readonly frames = element("div", { className: "frames" });
  private run: Run | undefined;

  constructor(private readonly box: HTMLElement) {
    const save = (label: string, format: keyof Run) => button(label, () => {
      if (this.run) download(`trace.${format}`, this.run[format]);
    }, "quiet");
    const bar = element("div", { className: "bar" }, this.title, save("Save page", "html"), save("Save JSON", "json"));
    bar.append(this.enlarge);
    box.append(bar, this.frames);
  }

  setHeading(heading: HTMLElement | string): void {
    this.title.replaceChildren(heading);
    this.box.classList.remove("outdated");
  }

  /** Shows a run, at one of its steps. */
  show(run: Run, step = 0): void {
    // Each run gets a new frame, since loading another page in one would add to the tab's history.
    const frame = element("iframe", { title: "Trace viewer", srcdoc: run.html });
    frame.sandbox.add("allow-scripts");
    // A sandboxed frame has no origin by which to address it.
    frame.addEventListener("load", () => frame.contentWindow?.postMessage({ step }, "*"), { once: true });
    this.frames.replaceChildren(frame);
    this.run = run;
    this.box.hidden = false;
  }

  /** Says that the run is no longer of the open spec. It stays, as a guide to the repair. */
  markOutdated(): void {
    const heading = this.title.querySelector("select")?.selectedOptions[0] ?? this.title;
    this.box.classList.add("outdated");
    const badge = element("span", { className: "badge warning" }, "out of date");
    this.title.replaceChildren(badge, ` ${heading.textContent}`);
  }

  hide(): void {
    this.box.hidden = true;
    this.title.replaceChildren();
    this.frames.replaceChildren();
    this.run = undefined;
    this.setEnlarged(false);
  }

  private get enlarged(): boolean {
    return this.box.classList.contains("enlarged");
  }

  private setEnlarged(enlarged: boolean): void {
    this.box.classList.toggle("enlarged", enlarged);
    this.enlarge.textContent = enlarged ? "Shrink" : "Enlarge";
  }
}
