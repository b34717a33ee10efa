// Keeps the editor's lines the same as mc's, whatever is typed or pasted.
import { EditorState } from "@codemirror/state";
import { otherLineEnds } from "../work/work";

export const plainLineEnds = EditorState.transactionFilter.of((transaction) => {
  const changes: { from: number; to: number; insert: string }[] = [];
  transaction.changes.iterChanges((_oldFrom, _oldTo, from, _to, inserted) => {
    for (const { index, 0: end } of inserted.toString().matchAll(otherLineEnds)) {
      changes.push({ from: from + index, to: from + index + end.length, insert: "\n" });
    }
  });
  return changes.length === 0 ? transaction : [transaction, { changes, sequential: true }];
});
