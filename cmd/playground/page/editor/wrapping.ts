// Long lines wrap, and go on to the right of where they began, so that the spec's nesting stays visible.
import { countColumn, type Extension, type Range } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type DecorationSet, type ViewUpdate } from "@codemirror/view";

/** The most columns by which the rest of a line is indented. */
const deepest = 16;

function indents({ state, viewportLineBlocks }: EditorView): DecorationSet {
  const lines: Range<Decoration>[] = viewportLineBlocks.map(({ from }) => {
    const { text } = state.doc.lineAt(from);
    const columns = Math.min(deepest, countColumn(text, state.tabSize, Math.max(0, text.search(/\S/))) + 3);
    // A negative indent would move the tab stops.
    const style = text.includes("\t") ? "" : `padding-left: calc(${columns}ch + 6px); text-indent: -${columns}ch`;
    return Decoration.line({ attributes: { style } }).range(from);
  });
  return Decoration.set(lines);
}

const hangingIndent = ViewPlugin.define((view) => ({
  decorations: indents(view),
  update({ docChanged, viewportChanged }: ViewUpdate) {
    if (docChanged || viewportChanged) this.decorations = indents(view);
  },
}), { decorations: (plugin) => plugin.decorations });

export const wrapping: Extension = [EditorView.lineWrapping, hangingIndent];
