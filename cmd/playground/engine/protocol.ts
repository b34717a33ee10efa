// What the page asks of mc, and what it gets back. Package cmd/playground/internal/service has the same types in Go.
// Every string but Run.html is plain text.

/** A spec, and the choice among its instances. */
export interface Job {
  /** The path of the text among the catalogue's files, from which its imports are found: "election/bully.mc". */
  path: string;
  text: string;
  setting?: Setting;
}

export type AssumptionName = "network" | "faults" | "daemon" | "fairness" | "topology" | "timeouts" | "reads";

/** Overrides, in the words of the command line's flags. What is absent or empty stays as the spec has it. */
export interface Setting {
  /** Such as { N: "2..5", bug: "VoteTwice" }. */
  params?: Record<string, string>;
  assumptions?: Partial<Record<AssumptionName, string>>;
  /** The name of one of the spec's tests, whose setting the others override. */
  test?: string;
}

export interface CheckJob extends Job {
  /** The properties to check. If absent, all are. */
  only?: string[];
  /** Decide every property, past the first violation. */
  keepGoing?: boolean;
  /** Also find the runs that reach a state or attain a cost. */
  witnesses?: boolean;
  engine?: "auto" | "explicit" | "symbolic";
}

export interface CatalogueEntry {
  name: string;
  topic: string;
  path: string;
  summary: string;
}

/** A parameter or an assumption. */
export interface Control<Name extends string = string> {
  name: Name;
  /** The spec's own value. It is empty where the spec has none, such as the network of a spec without messages. */
  default: string;
  /** Values to offer. */
  choices: string[];
  /** Whether the choices are all the values there are. If not, any text may be typed, such as "2..5". */
  closed: boolean;
  help: string;
}

export interface Controls {
  params: Control[];
  assumptions: Control<AssumptionName>[];
  tests: string[];
}

export type Verdict = "holds" | "violated" | "inconclusive";

/** The colour that the command line gives some text: green, red, yellow, grey or none. */
export type Tone = "good" | "bad" | "warning" | "faint" | "plain";

export interface Cell {
  text: string;
  tone: Tone;
  /** Whether it is a number, to be aligned on the right. */
  right: boolean;
}

export interface Table {
  /** Empty for the table of verdicts. */
  title: string;
  /** Empty if the table has no head. */
  head: Cell[];
  rows: Cell[][];
}

/** A line of the form "topic: text". The tone is that of the topic. */
export interface Note {
  topic: string;
  text: string;
  tone: Tone;
}

/** A run, in two formats. */
export interface Run {
  /** The trace viewer, as a whole page. */
  html: string;
  /** What `mc replay` reads. */
  json: string;
}

/** A violation or a witness. */
export interface Finding {
  property: string;
  /** Such as "the counterexample to agreement". */
  title: string;
  /** The instance, such as "N=3", if the check has several. */
  instance: string;
  witness: boolean;
  steps: number;
  /** Some violations have none, such as a state that cannot be reached. */
  run?: Run;
}

/** What `mc check` prints. */
export interface Report {
  verdict: Verdict;
  /** The spec's name and its fixed parameters. */
  heading: string;
  assumes: string;
  /**
   * The first has the verdicts. For one instance it has a row for each property: kind, name, verdict and remark.
   * For several it has a row for each instance. Any others have the figures of a stabilizing system.
   */
  tables: Table[];
  /** Counterexamples come first. */
  findings: Finding[];
  notes: Note[];
  /** The last line: the verdict in words, and what decides it. */
  conclusion: Note;
  /** The error in an instance that ended a sweep, or empty. */
  error: string;
  /** What `mc check --format json` prints. It is empty if the worker was ended. */
  json: string;
}

export interface Progress {
  /** The command line's progress line: "3s exploring: 1.4M states, 470k/s, depth 31". */
  line: string;
  states: number;
  /** How many instances are done, and how many there are. */
  done: number;
  total: number;
}

/** A move on offer, or a start state. */
export interface Move {
  text: string;
  /** "leaves the bounds", "goes wrong" or empty. */
  remark: string;
  /** A move that leaves the bounds cannot be taken. */
  allowed: boolean;
}

/** Where a run stands after some moves. */
export interface Position {
  /** If not, the moves are the start states to pick from. A single start state is picked at once. */
  begun: boolean;
  steps: number;
  moves: Move[];
  /** What the last step or the last state violates. */
  violations: string[];
  /** Such as "The run may end here." */
  notes: string[];
  /** The run so far, once it has begun. */
  run?: Run;
}

/** The requests of a worker, each with its argument and its answer. */
export interface Methods {
  catalogue: { argument: null; answer: CatalogueEntry[] };
  source: { argument: string; answer: string };
  standalone: { argument: Job; answer: string };
  controls: { argument: Job; answer: Controls };
  check: { argument: CheckJob; answer: Report };
  /** Makes the check that is under way, if any, answer with what it has found. */
  interrupt: { argument: null; answer: true };
  step: { argument: Job & { picks: number[] }; answer: Position };
}

/** What a worker sends for a request: progress any number of times, and then the answer or an error. */
export type Reply<Answer> = { id: number } & ({ progress: Progress } | { answer: Answer } | { error: string });

/** The message that starts a worker. Both ports carry JSON, as strings. */
export interface Start {
  module: WebAssembly.Module;
  ports: { service: MessagePort; languageServer: MessagePort };
}
