// The browser must give the report that the command line gives: the same verdicts, counts, figures and runs.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { openEngine, root, run } from "./harness.js";

const folder = await mkdtemp(join(tmpdir(), "mc-parity-"));
const mc = join(folder, "mc");
const [{ page, close }] = await Promise.all([openEngine(), run("go", ["build", "-o", mc, "./cmd/mc"], { cwd: root })]);
after(() => Promise.all([close(), rm(folder, { recursive: true })]));

function flagsOf({ setting = {}, engine = "auto", only }) {
  return [
    ...Object.entries(setting.params ?? {}).map(([name, value]) => `--param=${name}=${value}`),
    ...Object.entries(setting.assumptions ?? {}).map(([name, value]) => `--${name}=${value}`),
    ...(setting.test ? [`--test=${setting.test}`] : []),
    ...(only ? [`--only=${only}`] : []),
    `--engine=${engine}`,
  ];
}

/** Checks a job both ways, and returns the report. Its path is from a folder. */
async function compare(job, cwd) {
  const args = ["check", job.path, "--format=json", "--keep-going", "--memory=1GiB", ...flagsOf(job)];
  const text = await readFile(join(cwd, job.path), "utf8");
  const [native, browser] = await Promise.all([
    run(mc, args, { cwd, maxBuffer: 1 << 28 }).catch((exit) => exit),
    page.evaluate((job) => window.engine.check(job), { ...job, text, keepGoing: true, witnesses: true }),
  ]);
  assert.ok(native.stdout, native.stderr);
  assert.ok(browser.json, browser.conclusion.text);
  const [got, want] = [browser.json, native.stdout].map((json) => ({ ...JSON.parse(json), seconds: 0 }));
  assert.deepEqual(got, want);
  return got;
}

const params = (params, assumptions) => ({ setting: { params, assumptions } });
const ownTest = (test) => ({ setting: { test } });
const symbolic = (job) => ({ ...job, engine: "symbolic" });

// Each has the verdict that the spec's own tests expect, and some text of the report that shows the feature at work.
const cases = [
  ["safety", "mutex/filter-lock", { ...params({ N: "4" }), only: ["exclusion"] }, "holds", '"invariant"'],
  ["a counterexample", "agreement/raft", ownTest("one vote a term"), "violated", '"trace"'],
  ["crashes", "election/bully", ownTest("a restart makes two coordinators"), "violated", "recover"],
  ["liveness", "mutex/filter-lock", params({ N: "2..3" }), "holds", '"temporal"'],
  ["a lasso", "mutex/filter-lock", ownTest("a thread must keep running"), "violated", '"loop'],
  ["costs", "election/chang-roberts", params({ N: "2..4" }), "holds", '"cost"'],
  ["lossy links", "election/chang-roberts", params({ N: "3" }, { network: "fifo,lossy" }), "violated", "lossy"],
  ["probabilities", "agreement/shared-coin", ownTest("two players"), "holds", '"probability"'],
  ["almost surely", "election/itai-rodeh", ownTest("all start"), "holds", '"almost_surely"'],
  ["expected times", "stabilization/herman-ring", params({ N: "3,5" }), "holds", '"cost"'],
  ["symmetry", "agreement/paxos", { ...params({}), only: ["agreement"] }, "holds", '"symmetry"'],
  ["stabilization", "stabilization/dijkstra-k-state", ownTest("N values suffice"), "holds", '"stabilization"'],
  ["corruption", "stabilization/dijkstra-k-state", params({ N: "5" }, { faults: "corrupt=1" }), undefined, "corrupt"],
  ["a family of graphs", "stabilization/colouring", ownTest("every connected graph"), "holds", "graph("],
  ["diagrams", "mutex/filter-lock", symbolic({ ...params({ N: "3" }), only: ["exclusion"] }), "holds", '"symbolic"'],
  ["a run from diagrams", "mutex/filter-lock",
    symbolic(ownTest("the order of the writes matters")), "violated", '"symbolic"'],
  ["stabilization on diagrams", "stabilization/dijkstra-k-state",
    symbolic({ ...params({ N: "6" }), only: ["one_privilege"] }), "holds", '"symbolic"'],
  ["refinement", "agreement/two-phase-refines", ownTest("two managers"), "holds", '"refines"'],
  ["no refinement", "agreement/two-phase-refines", ownTest("a prepared manager must wait"), "violated", '"refines"'],
  ["linearizability", "linearizability/treiber-stack", ownTest("the ABA problem"), "violated", '"linearizable"'],
];

for (const [name, spec, job, verdict, sign] of cases) {
  test(`${name}: ${spec}`, async () => {
    const report = await compare({ ...job, path: `${spec}.mc` }, join(root, "specs"));
    if (verdict) assert.equal(report.verdict, verdict);
    assert.ok(JSON.stringify(report).includes(sign), `the report has no ${sign}`);
  });
}

const corners = [
  ["division by zero", "violated", "var x = 3\nvar y = 0\naction down { x -= 1; y = 6 / x }"],
  ["an index out of range", "violated",
    "var a: [0..2]int = [0 for i in 0..2]\nvar i = 0\naction set { a[i] = 1; i += 1 }"],
  ["a value out of range", "violated", "var x: 0..3 = 0\naction up { x += 1 }"],
  ["states that outgrow their layout", "violated",
    "var x = 0\naction up when x < 2000 { x += 1 }\ninvariant low: x < 2000"],
  ["more successors than a buffer holds", "holds",
    "var x = 0\naction pick when x == 0 { choose y in 1..50000; x = y }\nfinal set: x > 0"],
  ["a loop of many slices", "holds",
    "var x = 0\naction count when x == 0 { let n = 0; while n < 20000000 { n += 1 }; x = n }\n" +
      "final all: x == 20000000"],
  ["an endless loop", "violated", "var x = 0\naction spin { while x >= 0 { x = 1 - x } }"],
  ["induction", "violated", "var x: 0..9 = 0\naction up when x < 8 { x += 2 }\ninductive not_seven: x != 7"],
];

for (const [name, verdict, text] of corners) {
  test(name, async () => {
    await writeFile(join(folder, "corner.mc"), text);
    assert.equal((await compare({ path: "corner.mc" }, folder)).verdict, verdict);
  });
}

// Every spec takes minutes, so a run takes each fifth unless PARITY_ALL is set.
const entries = await page.evaluate(() => window.engine.catalogue());
for (const { path } of entries.filter((_, i) => process.env.PARITY_ALL || i % 5 === 0)) {
  test(`the defaults of ${path}`, async () => {
    await compare({ path }, join(root, "specs"));
  });
}
