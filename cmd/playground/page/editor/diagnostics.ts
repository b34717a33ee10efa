// The language server's diagnostics, each with its quick fixes. The client library's own version has no fixes.
import { setDiagnostics, type Action, type Diagnostic } from "@codemirror/lint";
import { LSPPlugin, type LSPClient, type LSPClientExtension } from "@codemirror/lsp-client";
import type { Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-protocol";

/** How long typing must pause before the server gets the text, in milliseconds. */
const pause = 200;

export function diagnosticsWithFixes(): LSPClientExtension {
  let timer: number | undefined;
  return {
    clientCapabilities: {
      textDocument: {
        publishDiagnostics: { versionSupport: true },
        codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix"] } } },
      },
    },
    notificationHandlers: {
      "textDocument/publishDiagnostics": (client, params: lsp.PublishDiagnosticsParams) => {
        void show(client, params);
        return true;
      },
    },
    editorExtension: EditorView.updateListener.of(({ docChanged, view }) => {
      if (!docChanged) return;
      clearTimeout(timer);
      timer = setTimeout(() => LSPPlugin.get(view)?.client.sync(), pause);
    }),
  };
}

async function show(client: LSPClient, { uri, version, diagnostics }: lsp.PublishDiagnosticsParams): Promise<void> {
  const file = client.workspace.getFile(uri);
  const view = file?.getView();
  if (!file || !view || version !== file.version) return;
  const { doc } = file;
  const shown = await Promise.all(diagnostics.map(async (diagnostic): Promise<Diagnostic> => ({
    ...span(doc, diagnostic.range),
    severity: (["error", "warning", "info", "hint"] as const)[(diagnostic.severity ?? 1) - 1],
    message: typeof diagnostic.message === "string" ? diagnostic.message : diagnostic.message.value,
    actions: await fixes(client, uri, doc, diagnostic),
  })));
  // If the text has changed since, newer diagnostics are on their way.
  if (view.state.doc.eq(doc)) view.dispatch(setDiagnostics(view.state, shown));
}

async function fixes(client: LSPClient, uri: string, doc: Text, diagnostic: lsp.Diagnostic): Promise<Action[]> {
  const params = { textDocument: { uri }, range: diagnostic.range, context: { diagnostics: [diagnostic] } };
  const actions = await client
    .request<lsp.CodeActionParams, lsp.CodeAction[] | null>("textDocument/codeAction", params)
    .catch(() => null); // the problem is still worth showing
  return (actions ?? []).flatMap(({ title, edit }) => {
    const changes = edit?.changes?.[uri]?.map(({ range, newText }) => ({ ...span(doc, range), insert: newText }));
    if (!changes) return [];
    const apply = (view: EditorView) => {
      if (view.state.doc.eq(doc)) view.dispatch({ changes, userEvent: "input.fix" });
      view.focus();
    };
    return [{ name: title, apply }];
  });
}

function span(doc: Text, { start, end }: lsp.Range): { from: number; to: number } {
  const offset = ({ line, character }: lsp.Position) => {
    if (line >= doc.lines) return doc.length;
    const { from, to } = doc.line(line + 1);
    return Math.min(from + character, to);
  };
  return { from: offset(start), to: offset(end) };
}
