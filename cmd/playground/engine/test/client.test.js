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
  assert.match(report.conclusion.text, /stopped/);
  assert.match(report.notes[0].text, /states/);
  await assertStillWorks();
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
