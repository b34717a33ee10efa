// The user's specs, in the browser's local storage. Each has its own key, so that tabs never rewrite each other's.
import { isRecord, readWork, type Work } from "./work";

/** A later format takes another prefix. What this one cannot read, it leaves alone. */
const prefix = "mc-playground/v1/draft/";

export interface Draft {
  id: string;
  work: Work;
  /** In milliseconds since 1970. */
  savedAt: number;
}

/** Returns the parsed JSON under a key, or undefined if it is missing or broken, or the browser forbids storage. */
export function readStored(storage: () => Storage, key: string): unknown {
  try {
    return JSON.parse(storage().getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

function storedIds(): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  } catch {
    return []; // the browser forbids storage
  }
}

export function newDraftId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export class Drafts {
  /** The drafts that the storage refused. They last until the page is closed. */
  private readonly unsaved = new Map<string, Draft>();

  get allSaved(): boolean {
    return this.unsaved.size === 0;
  }

  isSaved(id: string): boolean {
    return !this.unsaved.has(id);
  }

  /** Returns every draft, the latest first. */
  all(): Draft[] {
    const ids = new Set([...storedIds(), ...this.unsaved.keys()]);
    return [...ids].flatMap((id) => this.get(id) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  }

  get(id: string): Draft | undefined {
    const unsaved = this.unsaved.get(id);
    if (unsaved) return unsaved;
    const stored = readStored(() => localStorage, prefix + id);
    if (!isRecord(stored) || typeof stored.savedAt !== "number") return undefined;
    const work = readWork(stored.work);
    return work && { id, work, savedAt: stored.savedAt };
  }

  save(id: string, work: Work): void {
    const savedAt = Date.now();
    try {
      localStorage.setItem(prefix + id, JSON.stringify({ work, savedAt }));
      this.unsaved.delete(id);
    } catch {
      this.unsaved.set(id, { id, work, savedAt });
    }
  }

  delete(id: string): void {
    this.unsaved.delete(id);
    if (storedIds().includes(id)) localStorage.removeItem(prefix + id);
  }
}
