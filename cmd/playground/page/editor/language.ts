// Highlighting and indentation. The words come from the TextMate grammar, which other editors use too.
import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import grammar from "../../../../editors/vscode/mc.tmLanguage.json";

/** A rule of the grammar. All of them match within one line. */
interface Rule {
  match: string;
  name?: string;
  captures?: Record<string, { name: string }>;
}

interface Token {
  from: number;
  to: number;
  tag: string | null;
}

interface State {
  /** The rest of the last match. */
  pending: Token[];
  /** How many brackets are open. */
  depth: number;
}

/** For the start of a TextMate scope, the name of its tag. The first that fits counts. */
const tagNames = Object.entries({
  "comment": "comment",
  "string": "string",
  "constant": "atom",
  "support.constant": "atom",
  "entity.name.type": "typeName",
  "support.type": "typeName",
  "entity": "labelName",
  "support": "labelName",
  "keyword.operator.word": "keyword",
  "keyword.operator": "operator",
  "": "keyword",
});

const letter = String.raw`[\p{L}\p{N}\p{M}_]`;
const word = new RegExp(`^${letter}+`, "u");
/** JavaScript's \b knows only ASCII. */
const wordBoundary = `(?:(?<=${letter})(?!${letter})|(?<!${letter})(?=${letter}))`;

const repository: Record<string, Rule> = grammar.repository;
const rules = grammar.patterns.map(({ include }) => {
  const rule = repository[include.slice(1)];
  const scopes = rule.captures ?? { 0: { name: rule.name ?? "" } };
  return {
    pattern: new RegExp(rule.match.replaceAll("\\b", wordBoundary), "duy"),
    groups: Object.entries(scopes).map(([group, { name }]) => ({
      group: Number(group),
      tag: tagNames.find(([start]) => name.startsWith(start))?.[1] ?? null,
    })),
  };
});

/** Returns the tokens of the first rule that matches at a place in a line. */
function tokensAt(line: string, at: number): Token[] {
  for (const { pattern, groups } of rules) {
    pattern.lastIndex = at;
    const indices = pattern.exec(line)?.indices;
    if (!indices) continue;
    return groups.flatMap(({ group, tag }) => {
      const [from, to] = indices[group] ?? [0, 0];
      return from < to ? [{ from, to, tag }] : [];
    });
  }
  return [];
}

function token(stream: StringStream, state: State): string | null {
  if (stream.sol() || state.pending.length === 0) state.pending = tokensAt(stream.string, stream.pos);
  const next = state.pending.at(0);
  if (next && stream.pos < next.from) {
    stream.pos = next.from;
  } else if (next) {
    stream.pos = next.to;
    state.pending = state.pending.slice(1);
    return next.tag;
  } else if (!stream.match(word) && !stream.eatSpace()) {
    const sign = stream.next() ?? "";
    if ("{[(".includes(sign)) state.depth++;
    if ("}])".includes(sign)) state.depth = Math.max(0, state.depth - 1);
  }
  return null;
}

export const mc = StreamLanguage.define<State>({
  name: "mc",
  startState: () => ({ pending: [], depth: 0 }),
  token,
  indent: ({ depth }, textAfter, { unit }) => Math.max(0, depth - (/^[}\])]/.test(textAfter) ? 1 : 0)) * unit,
  languageData: {
    commentTokens: { line: "//" },
    indentOnInput: /^\s*[}\])]$/,
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
  },
});

export const highlighting = syntaxHighlighting(HighlightStyle.define([
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.atom, class: "token-constant" },
  { tag: tags.typeName, class: "token-type" },
  { tag: tags.labelName, class: "token-name" },
  { tag: tags.keyword, class: "token-keyword" },
]));
