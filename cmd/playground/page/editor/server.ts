// The editor's connection to mc's language server.
import {
  findReferencesKeymap, formatKeymap, hoverTooltips, jumpToDefinitionKeymap, LSPClient, renameKeymap, serverCompletion,
} from "@codemirror/lsp-client";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import DOMPurify from "dompurify";
import type { Engine } from "../../engine/client";
import { byId } from "../dom";
import { diagnosticsWithFixes } from "./diagnostics";
import { highlighting, mc } from "./language";

const root = "file:///";

export function uriOf(path: string): string {
  return root + encodeURI(path);
}

/** Returns a client at once, and connects it when mc has loaded. */
export function languageClient(loading: Promise<Engine>): LSPClient {
  const client = new LSPClient({
    timeout: 30_000,
    // Hovers quote the spec's comments. No link or picture in one may come alive.
    sanitizeHTML: (html) => DOMPurify.sanitize(html, {
      ALLOWED_TAGS: ["p", "pre", "code", "span", "br", "hr", "em", "strong", "ul", "ol", "li"],
      ALLOWED_ATTR: ["class"],
    }),
    extensions: [
      diagnosticsWithFixes(),
      serverCompletion({ override: true }),
      hoverTooltips(),
      [keymap.of([...formatKeymap, ...renameKeymap, ...jumpToDefinitionKeymap, ...findReferencesKeymap])],
    ],
  });
  const connect = (engine: Engine) => {
    client.workspace.displayFile = async (uri) => {
      const path = decodeURI(uri.slice(root.length));
      return showImport(path, await engine.source(path));
    };
    client.connect(engine.languageServer());
  };
  loading.then(connect, () => {}); // the page reports a failure to load, and the editor works without a server
  return client;
}

/** Shows a file of the catalogue, in which a name is defined. */
function showImport(path: string, doc: string): EditorView {
  const dialog = byId("import", HTMLDialogElement);
  byId("import-title", HTMLElement).textContent = `${path} (read-only)`;
  const view = new EditorView({
    doc,
    parent: byId("import-text", HTMLElement),
    extensions: [
      mc, highlighting, lineNumbers(), highlightActiveLine(), EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": path }),
    ],
  });
  dialog.addEventListener("close", () => view.destroy(), { once: true });
  dialog.showModal();
  view.focus();
  return view;
}
