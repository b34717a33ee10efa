import type { Engine } from "../../engine/client";
import { download } from "../dom";
import { notify } from "../notice";
import { fileName, type Work } from "./work";

/** Hands the user the spec as a file. Its imports are written into it, so that mc runs it anywhere. */
export async function downloadSpec(work: Work, engine: Promise<Engine>): Promise<void> {
  let { text } = work;
  try {
    // A spec without imports keeps its layout, and need not wait for mc.
    if (/^[ \t]*import\b/m.test(text)) text = await (await engine).standalone({ path: work.path, text });
  } catch {
    notify("The download has the text as it is. Its imports could not be included, as happens if it has errors.");
  }
  download(fileName(work), text);
}
