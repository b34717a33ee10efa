// mc for a page. docs/architecture.md describes the design.

import { decompress } from "fzstd";
import { Ended, OutOfStack, Stopped } from "./errors";
import { LanguageServer } from "./language-server";
import type { CatalogueEntry, CheckJob, Controls, Job, Position, Progress, Report } from "./protocol";
import { Thread } from "./thread";

export { SpecError, Stopped } from "./errors";

/** A worker never gives memory back, so it is replaced after a check of more than this many milliseconds. */
const longCheck = 3000;

/** How many milliseconds a stopped check has to answer. To report a long run can take a second. */
const stopPatience = 2000;

/**
 * Runs mc in two Web Workers. One checks and steps. The other serves the editor, so no check holds that up.
 * A request rejects with a SpecError if the spec or the setting is bad.
 */
export class Engine {
  readonly #module: WebAssembly.Module;
  readonly #script: URL | string;
  readonly #languageServer = new LanguageServer(() => this.#thread("editing"));
  readonly #threads: { editing?: Thread; checking?: Thread } = {};
  /** The check that was asked for last, until it ends. */
  #check: { stopped: boolean } | undefined;

  /** Downloads and compiles mc, which Zstandard has compressed. `worker` is the bundle of worker.ts. */
  static async load(urls: { wasm: URL | string; worker: URL | string }): Promise<Engine> {
    return new Engine(await WebAssembly.compile(await download(urls.wasm)), urls.worker);
  }

  private constructor(module: WebAssembly.Module, script: URL | string) {
    this.#module = module;
    this.#script = script;
    this.#thread("editing");
    this.#thread("checking");
  }

  catalogue(): Promise<CatalogueEntry[]> {
    return this.#thread("editing").call("catalogue", null);
  }

  /** Returns a file of the catalogue, by its name or its path. */
  source(name: string): Promise<string> {
    return this.#thread("editing").call("source", name);
  }

  /** Returns the spec as one text that runs as it is, with its imports included. */
  standalone(job: Job): Promise<string> {
    return this.#thread("editing").call("standalone", job);
  }

  controls(job: Job): Promise<Controls> {
    return this.#thread("editing").call("controls", job);
  }

  /** Ends any earlier check or step. The report is inconclusive if this check's worker is ended or fails. */
  async check(job: CheckJob, onProgress?: (progress: Progress) => void): Promise<Report> {
    this.#endRequests();
    const thread = this.#thread("checking");
    const began = performance.now();
    let latest: Progress | undefined;
    const answer = thread.call("check", job, (progress) => {
      latest = progress;
      onProgress?.(progress);
    });
    const check = (this.#check = { stopped: false });
    try {
      const report = await answer;
      if (performance.now() - began > longCheck) this.#replaceChecking();
      return report;
    } catch (error) {
      // Operations on diagrams recurse once for each bit of a state. The explicit engine does not.
      if (error instanceof OutOfStack && (job.engine ?? "auto") === "auto" && !check.stopped) {
        return await this.check({ ...job, engine: "explicit" }, onProgress);
      }
      if (error instanceof Ended) return unfinished(job, error, latest);
      throw error;
    } finally {
      if (this.#check === check) this.#check = undefined;
    }
  }

  /**
   * Ends any check, and returns where a run stands after some picks. Each is an index into the moves of the
   * position before it. To undo a move, leave out the last pick.
   */
  step(job: Job, picks: number[]): Promise<Position> {
    if (this.#check) this.#endRequests();
    return this.#thread("checking").call("step", { ...job, picks });
  }

  /** Asks a check to report what it has found, and ends it if it does not. A step rejects with Stopped at once. */
  stop(): void {
    const check = this.#check;
    if (!check) {
      this.#endRequests();
      return;
    }
    check.stopped = true;
    // If the worker ends, the check's own answer says so.
    this.#thread("checking").call("interrupt", null).catch(() => undefined);
    setTimeout(() => {
      if (this.#check === check) this.#endRequests();
    }, stopPatience);
  }

  /** Returns the transport for an editor. The URI of a document is "file:///" and its Job.path. */
  languageServer(): LanguageServer {
    return this.#languageServer;
  }

  /** Ends both workers. */
  close(): void {
    for (const thread of Object.values(this.#threads)) thread.end(new Stopped());
  }

  /** Returns a worker, which is a new one if the last has ended. */
  #thread(role: "editing" | "checking"): Thread {
    const known = this.#threads[role];
    if (known && !known.ended) return known;
    const thread = new Thread(this.#module, this.#script);
    this.#threads[role] = thread;
    return thread;
  }

  /** Ends a check or a step at once, and with it all that it has found. */
  #endRequests(): void {
    this.#check = undefined;
    if (this.#threads.checking?.busy) this.#replaceChecking();
  }

  /** The new worker starts at once, so that it is ready for the next request. */
  #replaceChecking(): void {
    this.#threads.checking?.end(new Stopped());
    this.#thread("checking");
  }
}

async function download(url: URL | string): Promise<BufferSource> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${String(url)} could not be loaded (status ${String(response.status)})`);
  return decompress(new Uint8Array(await response.arrayBuffer())) as Uint8Array<ArrayBuffer>;
}

/** The report of a check whose worker ended. */
function unfinished(job: Job, why: Ended, latest: Progress | undefined): Report {
  return {
    verdict: "inconclusive",
    heading: job.path.replace(/^.*\/|\.mc$/g, ""),
    assumes: "",
    tables: [{ title: "", head: [], rows: [] }],
    findings: [],
    notes: latest ? [{ topic: "last progress", text: latest.line, tone: "faint" }] : [],
    conclusion: { topic: "inconclusive", text: `the check is incomplete: ${why.message}`, tone: "warning" },
    error: "",
    json: "",
  };
}
