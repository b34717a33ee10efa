// The Verdicts tab. It shows a verdict only for the text and the settings that are on the page.
import { SpecError } from "../../engine/client";
import type { Finding, Progress, Report, Tone } from "../../engine/protocol";
import { byId, element } from "../dom";
import { messageOf } from "../notice";
import { jobOf, type Work } from "../work/work";
import { errorText, reportParts, runHeading } from "./report";
import { RunView } from "./run";
import type { Task, Tasks } from "./tasks";

export class Checking {
  private readonly conclusion = byId("conclusion", HTMLElement);
  private readonly progress = byId("progress", HTMLElement);
  private readonly report = byId("report", HTMLElement);
  private readonly introduction = byId("introduction", HTMLElement);
  private readonly runView = new RunView(byId("finding", HTMLElement));
  private task: Task | undefined;
  private showsCounterexample = false;

  constructor(private readonly tasks: Tasks) {}

  async check(work: Work): Promise<void> {
    this.clear();
    this.introduction.hidden = true;
    this.conclude("plain", "", "Checking…");
    this.progress.textContent = "starting";
    this.progress.hidden = false;
    const task = (this.task = this.tasks.start());
    const onProgress = ({ line }: Progress) => {
      if (!task.abandoned) this.progress.textContent = line;
    };
    try {
      const report = await task.run((engine) => engine.check(jobOf(work), onProgress));
      if (!task.abandoned) this.showReport(report);
    } catch (error) {
      if (!task.abandoned) this.showError(error);
    }
  }

  /** Takes back the verdicts, because the text or a setting has changed. */
  withdraw(): void {
    if (!this.task || this.task.abandoned) return;
    this.task.abandon();
    this.showParts([]);
    this.conclude("warning", "out of date", "The spec or its settings have changed. Check again.");
    if (this.showsCounterexample) this.runView.markOutdated();
    else this.runView.hide();
  }

  /** Goes back to how the page begins. */
  clear(): void {
    this.task?.abandon();
    this.task = undefined;
    this.showParts([]);
    this.conclude("plain", "", "");
    this.runView.hide();
    this.showsCounterexample = false;
    this.introduction.hidden = false;
  }

  private showReport(report: Report): void {
    const { tone, topic, text } = report.conclusion;
    this.conclude(tone, topic, text);
    this.showParts(reportParts(report));
    const runs = report.findings.filter((finding) => finding.run);
    if (runs.length === 0) return;
    this.runView.setHeading(runHeading(runs, (finding) => this.showFinding(finding)));
    this.showFinding(runs[0]);
  }

  private showFinding(finding: Finding): void {
    if (!finding.run) return;
    this.runView.show(finding.run);
    this.showsCounterexample = !finding.witness;
  }

  private showError(error: unknown): void {
    if (error instanceof SpecError) this.conclude("bad", "error", "The spec or a setting needs a repair.");
    else this.conclude("warning", "inconclusive", "The check did not finish.");
    this.showParts([errorText(messageOf(error))]);
  }

  private showParts(parts: HTMLElement[]): void {
    this.progress.hidden = true;
    this.report.replaceChildren(...parts);
    this.report.hidden = parts.length === 0;
  }

  private conclude(tone: Tone, word: string, text: string): void {
    this.conclusion.replaceChildren(text);
    if (word) this.conclusion.prepend(element("span", { className: `badge ${tone}` }, word), " ");
  }
}
