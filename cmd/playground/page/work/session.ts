// The work that this tab has open. Every change is saved at once, and nothing that a user wrote is overwritten.
import { notify } from "../notice";
import { Drafts, newDraftId, readStored, type Draft } from "./drafts";
import welcome from "./welcome.mc";
import { isRecord, newWork, readWork, sameWork, type Work } from "./work";

/** In session storage, which each tab has to itself and keeps over a reload. */
const tabKey = "mc-playground/v1/tab";

export const welcomeWork = newWork("lock.mc", welcome);

export class Session {
  readonly drafts = new Drafts();
  /** Called when other work takes the place of the open one. */
  onOpen = () => {};
  /** Called when the text or a setting changes. */
  onChange = () => {};

  private current: Work;
  /** An example becomes a draft only when its text is edited. */
  private draftId: string | undefined;

  /** Opens what this tab had open, or in a new tab the latest draft. */
  constructor() {
    const tab = readStored(() => sessionStorage, tabKey);
    const work = isRecord(tab) ? readWork(tab.work) : undefined;
    if (isRecord(tab) && work) {
      this.current = work;
      this.draftId = typeof tab.draftId === "string" ? tab.draftId : undefined;
      if (this.draftId !== undefined && (tab.status !== "saved" || !this.drafts.get(this.draftId))) {
        // Only this tab has the work: the storage refused it, or another tab has deleted it.
        this.draftId = newDraftId();
        this.save(this.draftId, work);
      }
    } else {
      const latest = this.drafts.all().at(0);
      this.current = latest?.work ?? welcomeWork;
      this.draftId = latest?.id;
    }
    this.rememberTab();
  }

  get work(): Work {
    return this.current;
  }

  get status(): "example" | "saved" | "not saved" {
    if (this.draftId === undefined) return "example";
    return this.drafts.isSaved(this.draftId) ? "saved" : "not saved";
  }

  isOpen(draft: Draft): boolean {
    return draft.id === this.draftId;
  }

  openExample(work: Work): void {
    this.open(work, undefined);
  }

  openDraft(draft: Draft): void {
    this.open(draft.work, draft.id);
  }

  /** Opens work from a link or a file, as a draft of its own unless an equal one exists. */
  openCopy(work: Work): void {
    const id = this.drafts.all().find((draft) => sameWork(draft.work, work))?.id ?? newDraftId();
    this.save(id, work);
    this.open(work, id);
  }

  change(changes: Partial<Work>): void {
    const before = this.current;
    this.current = { ...before, ...changes };
    if (this.draftId !== undefined && this.changedElsewhere(this.draftId, before)) {
      this.draftId = newDraftId();
      notify("Another tab has changed this spec, so yours is now saved as a copy. Both are under “My specs”.");
    }
    if (this.current.text !== before.text) this.draftId ??= newDraftId();
    if (this.draftId !== undefined) this.save(this.draftId, this.current);
    this.rememberTab();
    this.onChange();
  }

  delete(draft: Draft): void {
    this.drafts.delete(draft.id);
    if (this.isOpen(draft)) this.openExample(welcomeWork);
  }

  private changedElsewhere(id: string, known: Work): boolean {
    const stored = this.drafts.get(id);
    return stored !== undefined && !sameWork(stored.work, known);
  }

  private open(work: Work, draftId: string | undefined): void {
    this.current = work;
    this.draftId = draftId;
    this.rememberTab();
    this.onOpen();
  }

  private save(id: string, work: Work): void {
    const savedSoFar = this.drafts.isSaved(id);
    this.drafts.save(id, work);
    if (savedSoFar && !this.drafts.isSaved(id)) {
      notify("This browser's storage is full or turned off, so your spec is not saved. Download it to keep it.");
    }
  }

  private rememberTab(): void {
    try {
      // Removed first, so that a refused write cannot leave older work to come back after a reload.
      sessionStorage.removeItem(tabKey);
      const { work, draftId, status } = this;
      sessionStorage.setItem(tabKey, JSON.stringify({ work, draftId, status }));
    } catch {
      // A reload then opens the latest draft.
    }
  }
}
