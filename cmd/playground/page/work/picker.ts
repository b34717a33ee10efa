// The dialog that opens a draft, an example from the catalogue, a new spec or a file.
import type { Engine } from "../../engine/client";
import type { CatalogueEntry } from "../../engine/protocol";
import { byId, element } from "../dom";
import { dismissNotice, notifyOfError } from "../notice";
import blank from "./blank.mc";
import type { Draft } from "./drafts";
import { welcomeWork, type Session } from "./session";
import { fileName, maxSpecBytes, newWork, pathFor } from "./work";

interface Choice {
  group: string;
  name: string;
  summary: string;
  open: () => void | Promise<void>;
  draft?: Draft;
}

export class Picker {
  private readonly dialog = byId("picker", HTMLDialogElement);
  private readonly search = byId("search", HTMLInputElement);
  private readonly list = byId("choices", HTMLElement);
  private examples: Choice[] = [];
  private whyNoExamples = "The catalogue is loading…";

  constructor(private readonly session: Session, engine: Promise<Engine>) {
    const file = byId("file", HTMLInputElement);
    byId("open", HTMLButtonElement).onclick = () => this.show();
    byId("new", HTMLButtonElement).onclick = () => this.pick(() => session.openExample(newWork("spec.mc", blank)));
    byId("upload", HTMLButtonElement).onclick = () => file.click();
    file.onchange = () => {
      const picked = file.files?.item(0);
      file.value = ""; // so that the same file can be picked again
      if (picked) void this.pick(() => this.openFile(picked));
    };
    this.search.oninput = () => this.render();
    this.search.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // or the key would also press the button that gets the focus back
      this.list.querySelector("button")?.click();
    };
    void this.loadCatalogue(engine);
  }

  private async loadCatalogue(loading: Promise<Engine>): Promise<void> {
    try {
      const engine = await loading;
      this.examples = (await engine.catalogue()).map((entry) => this.exampleChoice(engine, entry));
    } catch {
      this.whyNoExamples = "The catalogue could not be loaded. Reload the page to try again.";
    }
    if (this.dialog.open) this.render();
  }

  private show(): void {
    this.search.value = "";
    this.render();
    this.dialog.showModal();
  }

  private async pick(open: Choice["open"]): Promise<void> {
    dismissNotice();
    this.dialog.close();
    try {
      await open();
    } catch (error) {
      notifyOfError(error);
    }
  }

  private async openFile(file: File): Promise<void> {
    if (file.size > maxSpecBytes) throw new Error(`${file.name} is larger than 2 MiB, which is too large for a spec.`);
    const bytes = await file.arrayBuffer();
    let text;
    try {
      text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    } catch (cause) {
      throw new Error(`${file.name} is not text in UTF-8. Save it in that encoding, and open it again.`, { cause });
    }
    this.session.openCopy(newWork(pathFor(file.name), text));
  }

  private exampleChoice(engine: Engine, { topic, name, summary, path }: CatalogueEntry): Choice {
    const open = async () => this.session.openExample(newWork(path, await engine.source(name)));
    return { group: topic, name, summary, open };
  }

  private draftChoice(draft: Draft): Choice {
    const time = new Date(draft.savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const firstLine = /[^\s/].{0,80}/.exec(draft.work.text)?.[0] ?? "";
    return {
      group: "My specs",
      name: fileName(draft.work) + (this.session.isOpen(draft) ? " (open)" : ""),
      summary: `${time} · ${firstLine}`,
      open: () => this.session.openDraft(this.session.drafts.get(draft.id) ?? draft),
      draft,
    };
  }

  private render(): void {
    const welcome: Choice = {
      group: "Start here",
      name: "lock",
      summary: "A lock with a flaw to find.",
      open: () => this.session.openExample(welcomeWork),
    };
    const words = this.search.value.toLowerCase().split(/\s+/);
    const drafts = this.session.drafts.all().map((draft) => this.draftChoice(draft));
    const found = [...drafts, welcome, ...this.examples].filter(({ group, name, summary }) => {
      return words.every((word) => `${group} ${name} ${summary}`.toLowerCase().includes(word));
    });
    this.list.replaceChildren();
    for (const group of new Set(found.map((choice) => choice.group))) {
      const items = found.filter((choice) => choice.group === group).map((choice) => this.item(choice));
      this.list.append(element("h3", {}, group), element("ul", {}, ...items));
    }
    if (this.examples.length === 0) this.list.append(element("p", { className: "faint" }, this.whyNoExamples));
    else if (found.length === 0) this.list.append(element("p", { className: "faint" }, "No spec has those words."));
  }

  private item({ name, summary, open, draft }: Choice): HTMLElement {
    const label = [element("b", {}, name), element("span", { className: "faint" }, summary)];
    const choice = element("button", { className: "choice", onclick: () => this.pick(open) }, ...label);
    const item = element("li", {}, choice);
    if (draft) {
      const onclick = () => this.delete(draft);
      item.append(element("button", { className: "quiet", ariaLabel: `Delete ${name}`, onclick }, "Delete"));
    }
    return item;
  }

  private delete(draft: Draft): void {
    if (!confirm(`Delete your ${fileName(draft.work)}? This cannot be undone.`)) return;
    this.session.delete(draft);
    this.render();
    this.search.focus();
  }
}

/** As for mc, a file is UTF-8 unless its byte order mark says UTF-16. */
function encodingOf(bytes: ArrayBuffer): string {
  const mark = bytes.byteLength < 2 ? 0 : new DataView(bytes).getUint16(0);
  if (mark === 0xfeff) return "utf-16be";
  return mark === 0xfffe ? "utf-16le" : "utf-8";
}
