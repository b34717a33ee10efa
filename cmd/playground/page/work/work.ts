// What a user works on: a spec and its settings. Links and the browser's storage hold it as JSON.
import type { AssumptionName, CheckJob } from "../../engine/protocol";

/** Everything that decides a check's result, beside the text. Empty values are absent. */
export interface Settings {
  params: Record<string, string>;
  assumptions: Partial<Record<AssumptionName, string>>;
  test: string;
  keepGoing: boolean;
  witnesses: boolean;
}

export interface Work {
  /** Where the spec lies among the catalogue's files, which decides what it can import: "election/bully.mc". */
  path: string;
  text: string;
  settings: Settings;
}

/** The largest spec that mc reads. */
export const maxSpecBytes = 2 << 20;

export const noSettings: Settings = { params: {}, assumptions: {}, test: "", keepGoing: false, witnesses: false };

const assumptionNames: string[] = [
  "network", "faults", "daemon", "fairness", "topology", "timeouts", "reads",
] satisfies AssumptionName[];

export function newWork(path: string, text: string): Work {
  return { path, text: plainText(text), settings: noSettings };
}

/** What ends a line for mc, beside LF. Left in the editor, one would make code look like the rest of a comment. */
export const otherLineEnds = /\r\n?|[\u0085\u2028\u2029]/g;

/** Drops a byte order mark and ends lines as the editor does, so that the work's text equals the editor's. */
function plainText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(otherLineEnds, "\n");
}

export function fileName(work: Work): string {
  return work.path.slice(work.path.lastIndexOf("/") + 1);
}

/** Returns a valid path for a file of the user's. */
export function pathFor(name: string): string {
  // macOS writes an accent apart from its letter. A letter may be two UTF-16 units, which must stay together.
  const stem = name.normalize().replace(/\.mc$/, "").replace(/[^\p{L}\p{N}_-]/gu, "-");
  return `${Array.from(stem).slice(0, 60).join("") || "spec"}.mc`;
}

export function sameWork(a: Work, b: Work): boolean {
  return a.path === b.path && a.text === b.text && JSON.stringify(a.settings) === JSON.stringify(b.settings);
}

export function jobOf({ path, text, settings: { keepGoing, witnesses, ...setting } }: Work): CheckJob {
  return { path, text, setting, keepGoing, witnesses };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isOverrides(value: unknown): value is Record<string, string> {
  return isRecord(value) && Object.keys(value).length <= 1000 && Object.values(value).every(isOneLine);
}

/** A control shows only one line, and no part of a setting may be hidden. */
function isOneLine(value: unknown): value is string {
  return typeof value === "string" && !/[\r\n]/.test(value);
}

/** Returns the work that parsed JSON holds, or undefined if it holds anything else. */
export function readWork(value: unknown): Work | undefined {
  if (!isRecord(value) || !isRecord(value.settings)) return undefined;
  const { path, text } = value;
  const { params, assumptions, test, keepGoing, witnesses } = value.settings;
  const valid =
    typeof path === "string" && /^([\w-]{1,60}\/)?[\p{L}\p{N}_-]{1,60}\.mc$/u.test(path) &&
    typeof text === "string" && isOneLine(test) && typeof keepGoing === "boolean" && typeof witnesses === "boolean" &&
    isOverrides(params) && isOverrides(assumptions) &&
    Object.keys(assumptions).every((name) => assumptionNames.includes(name));
  if (!valid) return undefined;
  return { path, text: plainText(text), settings: { params, assumptions, test, keepGoing, witnesses } };
}
