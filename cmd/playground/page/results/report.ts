// A check's report, as elements.
import type { Cell, Finding, Report, Table } from "../../engine/protocol";
import { counted, element } from "../dom";

const verdicts = ["holds", "violated", "inconclusive"];

export function reportParts(report: Report): HTMLElement[] {
  const parts: HTMLElement[] = report.tables.filter(({ rows }) => rows.length > 0).map(table);
  if (report.error) parts.push(errorText(report.error));

  const instance = [report.heading, report.assumes].filter(Boolean).join(" · ");
  const notes = report.notes.map(({ topic, text, tone }) => {
    return element("li", {}, element("span", { className: tone }, topic && `${topic}: `), text);
  });
  // Without a run to look at, the notes are the main thing: they say what was explored, or why it was not enough.
  const open = !report.findings.some((finding) => finding.run);
  const details = element("details", { open }, element("summary", {}, instance || "Details"));
  details.append(element("ul", {}, ...notes));
  return [...parts, details];
}

export function errorText(message: string): HTMLElement {
  return element("pre", { className: "error" }, message);
}

function runTitle({ title, instance, steps }: Finding): string {
  return [title.replace(/^the (.)/, (_, first: string) => first.toUpperCase()), instance, counted(steps, "step")]
    .filter(Boolean)
    .join(" · ");
}

/** Returns the heading of the run that is shown, which is a menu if there are several. */
export function runHeading(runs: Finding[], onPick: (finding: Finding) => void): HTMLElement | string {
  if (runs.length === 1) return runTitle(runs[0]);
  const options = runs.map((finding, i) => new Option(`${i + 1} of ${runs.length}: ${runTitle(finding)}`));
  const menu = element("select", { ariaLabel: "Run to show" }, ...options);
  menu.onchange = () => onPick(runs[menu.selectedIndex]);
  return menu;
}

function table({ title, head, rows }: Table): HTMLElement {
  const made = element("table");
  if (title) made.createCaption().append(title);
  else made.setAttribute("aria-label", "Verdicts");
  if (head.length > 0) made.createTHead().insertRow().append(...head.map((c) => cell(c.text ? "th" : "td", c)));
  const body = made.createTBody();
  for (const row of rows) body.append(element("tr", {}, ...row.map((c) => cell("td", c))));
  return made;
}

function cell(tag: "th" | "td", { text, tone, right }: Cell): HTMLElement {
  const isVerdict = tag === "td" && tone !== "plain" && verdicts.includes(text);
  const content = element("span", { className: isVerdict ? `badge ${tone}` : tone }, text);
  return element(tag, { className: right ? "number" : "" }, content);
}
