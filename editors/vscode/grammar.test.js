// Runs the grammar on the tokenizer of VS Code. A test in model/lang/internal/check ties its words to the parser's.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { before, test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

let grammar;

before(async () => {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => require("./mc.tmLanguage.json"),
  });
  grammar = await registry.loadGrammar("source.mc");
});

// marked puts each coloured word of a line in angle brackets.
function marked(line) {
  const pieces = grammar.tokenizeLine(line, null).tokens.map(({ startIndex, endIndex, scopes }) => {
    const text = line.slice(startIndex, endIndex);
    return scopes.length > 1 && /^\p{L}/u.test(text) ? `‹${text}›` : text;
  });
  return pieces.join("");
}

for (const want of [
  "‹cost› ‹worst› ‹when› N > 2: ‹max›(‹sent›) == 4",
  "‹cost› ‹worst› ‹when›(N > 2): ‹max›(‹steps›(ask) ‹from› x ‹until› y)",
  '‹cost› ‹worst› ‹when› "a" == mode: ‹mean›(‹rounds›)',
  "‹probability› ‹lucky›: ‹min›(‹eventually› won ‹within› 10 ‹steps›) >= 1 / 2",
  "‹random› x ‹in› S ‹where› x > 0 ‹weight› x + 1",
  "A => ‹send› Token ‹to› ‹next›(‹self›)",
  "‹refines› ‹safe›: X ‹with› v = 1",
  '‹import› "x.mc" ‹as› ‹X›(N = 3)',
  "‹optional› ‹timeout› ‹action› ‹réessaie› ‹when› !done {",
  "‹on› Ask(k) ‹from› p ‹in› Client {",
  "‹faults› ‹crash›=1 ‹of› Node, ‹link›=1",
  // Elsewhere these words are names.
  "cost = cost + weight * steps",
  "‹var› weight = sent + time",
  "‹let› weight = m.from",
  "‹for› to ‹in› Node { x = to }",
  "message += 1 // invariant",
]) {
  test(want, () => assert.equal(marked(want.replace(/[‹›]/g, "")), want));
}

test("each declaration of the catalogue begins with a coloured word", () => {
  const catalogue = path.join(__dirname, "../../specs");
  const specs = fs.readdirSync(catalogue, { recursive: true }).filter((name) => name.endsWith(".mc"));
  assert.ok(specs.length > 50);
  for (const spec of specs) {
    for (const line of fs.readFileSync(path.join(catalogue, spec), "utf8").match(/^[a-z].*/gm)) {
      assert.match(marked(line), /^‹/, spec);
    }
  }
});
