// The editor of the open spec.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { diagnosticCount, lintGutter, lintKeymap, openLintPanel } from "@codemirror/lint";
import { formatDocument, type LSPClient } from "@codemirror/lsp-client";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView, highlightActiveLine, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers,
  type ViewUpdate,
} from "@codemirror/view";
import { byId, counted } from "../dom";
import type { Work } from "../work/work";
import { highlighting, mc } from "./language";
import { plainLineEnds } from "./line-ends";
import { uriOf } from "./server";
import { wrapping } from "./wrapping";

const basics: Extension = [
  mc,
  highlighting,
  lintGutter(),
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  plainLineEnds,
  wrapping,
  EditorView.contentAttributes.of({ "aria-label": "Spec", "aria-describedby": "leave-editor", "tabindex": "0" }),
  keymap.of([
    { key: "Mod-Enter", run: () => true }, // the page checks the spec, so the editor must not add a line
    ...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap, indentWithTab,
  ]),
];

export class Editor {
  private readonly view = new EditorView();
  private readonly problems = byId("problems", HTMLButtonElement);

  constructor(private readonly client: LSPClient, private readonly onEdit: (text: string) => void) {
    byId("editor", HTMLElement).replaceChildren(this.view.dom);
    byId("format", HTMLButtonElement).onclick = () => {
      // A spec with a syntax error is not formatted, so the list says why nothing happens.
      if (diagnosticCount(this.view.state) > 0) openLintPanel(this.view);
      formatDocument(this.view);
    };
    this.problems.onclick = () => openLintPanel(this.view);
  }

  /** Shows other work. The history starts afresh, so that Undo cannot bring one spec into another. */
  open({ path, text }: Work): void {
    const listener = EditorView.updateListener.of((update) => this.updated(update));
    const extensions = [basics, this.client.plugin(uriOf(path)), listener];
    this.view.setState(EditorState.create({ doc: text, extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
    this.problems.hidden = true;
  }

  private updated({ docChanged, state }: ViewUpdate): void {
    if (docChanged) this.onEdit(state.doc.toString());
    const count = diagnosticCount(state);
    this.problems.hidden = count === 0;
    this.problems.textContent = counted(count, "problem");
  }
}
