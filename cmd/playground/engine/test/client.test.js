import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openEngine } from "./harness.js";

const { page, close } = await openEngine();
after(close);

const spec = (text, more) => ({ path: "spec.mc", text, ...more });
const small = spec("var x = 0\naction up when x < 3 { x += 1 }\nfinal top: x == 3");
const endless = spec(
  "var x = 0\nvar y = 0\naction right { x += 1 }\naction up { y += 1 }\ninvariant positive: x + y >= 0",
  { engine: "explicit" },
);

const check = (job) => page.evaluate((job) => window.engine.check(job), job);

async function assertStillWorks() {
  assert.equal((await check(small)).verdict, "holds");
}

// The editor's side of the language server: `tell` sends a message, and `hear` waits for one.
await page.evaluate(() => {
  const server = window.engine.languageServer();
  window.tell = (message) => server.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
  window.hear = (matches) => new Promise((resolve) => {
    server.subscribe(function listen(text) {
      if (!matches(JSON.parse(text))) return;
      server.unsubscribe(listen);
      resolve(JSON.parse(text));
    });
  });
  window.diagnostics = async (version) =>
    (await window.hear((message) => message.params?.version === version)).params.diagnostics;
  window.tell({ id: 1, method: "initialize", params: { capabilities: {} } });
  window.tell({ method: "initialized", params: {} });
});

test("a check shows progress, holds up nothing else, and is inconclusive once stopped", async () => {
  const { report, states, diagnostics, controls } = await page.evaluate(async (job) => {
    let checking;
    const states = await new Promise((resolve) => {
      checking = window.engine.check(job, (progress) => progress.states > 0 && resolve(progress.states));
    });
    const textDocument = { uri: "file:///a.mc", languageId: "mc", version: 1, text: "var x = nothing" };
    window.tell({ method: "textDocument/didOpen", params: { textDocument } });
    const [diagnostics, controls] = await Promise.all([window.diagnostics(1), window.engine.controls(job)]);
    window.engine.stop();
    return { report: await checking, states, diagnostics, controls };
  }, endless);
  assert.ok(states > 0);
  assert.match(diagnostics[0].message, /nothing/);
  assert.equal(controls.assumptions.length, 7);
  assert.equal(report.verdict, "inconclusive");
  assert.match(JSON.stringify(report.notes), /interrupted/);
  await assertStillWorks();
});

/** Stops a check at the first progress in which a figure has reached some value. */
const stopAt = (job, figure, least) => page.evaluate((job, figure, least) =>
  window.engine.check(job, (progress) => progress[figure] >= least && window.engine.stop()), job, figure, least);

test("a stopped check keeps the violation that it went past", async () => {
  const text = "var x: int = 0\naction a { x += 1 }\ninvariant ok: x < 12000\ninvariant natural: x >= 0";
  const report = await stopAt(spec(text, { keepGoing: true }), "states", 100_000);
  assert.equal(report.verdict, "violated");
  assert.deepEqual(report.findings.map(({ property }) => property), ["ok"]);
  assert.doesNotMatch(JSON.stringify(report.tables), /holds/);
});

test("a stopped range keeps its finished rows", async () => {
  const text = "param N = 1\nvar x = 0\naction up { x = if N == 3 then x + 1 else 1 }\ninvariant natural: x >= 0";
  const report = await stopAt(spec(text, { setting: { params: { N: "1..3" } } }), "states", 1000);
  assert.equal(report.verdict, "inconclusive");
  const holds = report.tables[0].rows.map((row) => row.some((cell) => cell.text === "holds"));
  assert.deepEqual(holds, [true, true, false]);
});

test("a stopped check that does not answer is ended, but not the check that follows one", async () => {
  const { silent, next } = await page.evaluate(async (job) => {
    const { engine } = window;
    const ended = engine.check(job);
    // The worker never gets this request.
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = () => undefined;
    engine.stop();
    MessagePort.prototype.postMessage = postMessage;
    const silent = await ended;

    engine.check(job);
    engine.stop();
    setTimeout(() => engine.stop(), 2200);
    return { silent, next: await engine.check(job) };
  }, endless);
  assert.equal(silent.verdict, "inconclusive");
  assert.match(silent.conclusion.text, /stopped/);
  assert.match(JSON.stringify(next.notes), /interrupted/);
});

test("a new request stops a check, and gets its own answer", async () => {
  const answers = await page.evaluate((endless, small) => Promise.all([
    window.engine.check(endless), window.engine.check(endless),
    window.engine.step(small, [0]), window.engine.step(small, [0, 0]),
  ]), endless, small);
  assert.deepEqual(answers.map((answer) => answer.verdict ?? answer.steps), ["inconclusive", "inconclusive", 1, 2]);
});

test("a stopped step and a bad spec each have their error", async () => {
  const errors = await page.evaluate((small) => {
    const stepping = window.engine.step(small, []);
    window.engine.stop();
    const checking = window.engine.check({ ...small, text: "var x = \ud800" });
    return Promise.all([stepping, checking].map((request) => request.catch((error) => `${error}`)));
  }, small);
  assert.match(errors[0], /^Stopped/);
  assert.match(errors[1], /^SpecError: spec.mc:1:9/);
});

test("running out of memory is inconclusive", async () => {
  // It has 10^11 configurations, and each takes a byte.
  const text = "process P[11] {\n var x: 0..9 = 0\n action down when x > 0 { x -= 1 }\n}\n" +
    "stabilizes calm: forall p in P: p.x == 0";
  const report = await check(spec(text, { engine: "explicit" }));
  assert.equal(report.verdict, "inconclusive");
  assert.match(JSON.stringify([report.tables, report.notes, report.conclusion]), /memory ran out in the browser/);
  await assertStillWorks();
});

// Each def uses the next, so reading the spec recurses nearly as deep as the language allows.
const chain = Array.from({ length: 1900 }, (_, i) => `def d${i} = d${i + 1}`);
const deep = spec(["var x = 0", "final zero: d0 == 0", ...chain, "def d1900 = x"].join("\n"));

test("running out of stack is inconclusive", async () => {
  const report = await check(deep);
  assert.equal(report.verdict, "inconclusive");
  assert.match(report.conclusion.text, /stack ran out/);
  await assertStillWorks();
});

test("diagrams that are too deep for the stack leave the check to the explicit engine", async () => {
  // A state has 6,000 bits, and there are enough states for the symbolic engine to get a turn.
  const text = `var wide: [200]0..1073741823 = [0 for i in 0..199]
var x: 0..200000 = 0
action up when x < 200000 { x += 1 }
action mark when x == 200000 { for i in 0..199 { wide[i] = 1 } }
invariant small: forall i in 0..199: wide[i] < 2`;
  const { report, engines } = await page.evaluate(async (job) => {
    const { engine } = window;
    const { check } = engine;
    const engines = [];
    engine.check = (job) => engines.push(job.engine) && check.call(engine, job);
    return { report: await engine.check(job).finally(() => delete engine.check), engines };
  }, spec(text, { engine: "auto" }));
  assert.deepEqual(engines, ["auto", "explicit"]);
  assert.equal(report.verdict, "holds");
});

test("the language server comes back after a failure, and knows the edits since", async () => {
  const { refusal, diagnostics } = await page.evaluate(async (text) => {
    const uri = "file:///deep.mc";
    const refused = window.hear((message) => message.id === 2);
    const textDocument = { uri, languageId: "mc", version: 7, text };
    window.tell({ method: "textDocument/didOpen", params: { textDocument } });
    window.tell({ id: 2, method: "textDocument/documentSymbol", params: { textDocument: { uri } } });
    const refusal = (await refused).error;
    const range = { start: { line: 2, character: 9 }, end: { line: 1902, character: 13 } };
    const contentChanges = [{ range, text: "unheard" }];
    window.tell({ method: "textDocument/didChange", params: { textDocument: { uri, version: 8 }, contentChanges } });
    return { refusal, diagnostics: await window.diagnostics(8) };
  }, deep.text);
  assert.match(refusal.message, /stack ran out/);
  assert.deepEqual(diagnostics.map(({ range }) => range), [
    { start: { line: 2, character: 9 }, end: { line: 2, character: 16 } },
  ]);
});
