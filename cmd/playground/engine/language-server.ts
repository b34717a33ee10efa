import type { Ended } from "./errors";
import type { Thread } from "./thread";

/** The parts of the Language Server Protocol that say what a server knows. */
interface Message {
  id?: number | string;
  method?: string;
  params?: {
    textDocument?: OpenDocument;
    contentChanges?: { range?: { start: Place; end: Place }; text: string }[];
  };
}

interface OpenDocument {
  uri: string;
  version: number;
  text: string;
}

interface Place {
  line: number;
  character: number;
}

const internalError = -32603;

/** The id of a request that the editor did not send, and so must not see the answer to. */
const ownID = "restart";

/**
 * Carries JSON-RPC messages between an editor and the language server. If the server's worker fails, the next
 * message goes to a new one, which is first told what the old one knew.
 */
export class LanguageServer {
  readonly #currentThread: () => Thread;
  readonly #handlers = new Set<(message: string) => void>();
  readonly #documents = new Map<string, OpenDocument>();
  readonly #unanswered = new Set<number | string>();
  #thread: Thread | undefined;
  #initialize: Message | undefined;

  constructor(currentThread: () => Thread) {
    this.#currentThread = currentThread;
  }

  subscribe(handler: (message: string) => void): void {
    this.#handlers.add(handler);
  }

  unsubscribe(handler: (message: string) => void): void {
    this.#handlers.delete(handler);
  }

  send(text: string): void {
    const message = JSON.parse(text) as Message;
    const thread = this.#currentThread();
    const isNew = thread !== this.#thread;
    if (isNew) this.#attach(thread);
    const changedDocuments = this.#note(message);
    // The documents are opened as this message leaves them, since their text before it may be why the server failed.
    if (isNew && this.#initialize && message.method !== "initialize") {
      this.#restore(thread, this.#initialize);
      if (changedDocuments) return;
    }
    thread.languageServer.postMessage(text);
  }

  #attach(thread: Thread): void {
    this.#thread = thread;
    thread.onEnd = (why) => {
      this.#refuseUnanswered(why);
    };
    thread.languageServer.onmessage = (event: MessageEvent<string>) => {
      const { id, method } = JSON.parse(event.data) as Message;
      if (id !== undefined && method === undefined) this.#unanswered.delete(id);
      if (id !== ownID) this.#deliver(event.data);
    };
  }

  #deliver(message: string): void {
    for (const handler of this.#handlers) handler(message);
  }

  #refuseUnanswered(why: Ended): void {
    const ids = [...this.#unanswered];
    this.#unanswered.clear();
    for (const id of ids) {
      this.#deliver(JSON.stringify({ jsonrpc: "2.0", id, error: { code: internalError, message: why.message } }));
    }
  }

  /** Keeps what a message tells the server, and returns whether it opens, changes or closes a document. */
  #note(message: Message): boolean {
    if (message.id !== undefined && message.method !== undefined) this.#unanswered.add(message.id);
    if (message.method === "initialize") this.#initialize = message;
    const named = message.params?.textDocument;
    if (!named) return false;
    switch (message.method) {
      case "textDocument/didOpen":
        this.#documents.set(named.uri, named);
        return true;
      case "textDocument/didClose":
        return this.#documents.delete(named.uri);
      case "textDocument/didChange": {
        const open = this.#documents.get(named.uri);
        if (!open) return false;
        open.version = named.version;
        for (const { range, text } of message.params?.contentChanges ?? []) {
          const old = open.text;
          const [start, end] = range ? [offsetOf(old, range.start), offsetOf(old, range.end)] : [0, old.length];
          open.text = old.slice(0, start) + text + old.slice(end);
        }
        return true;
      }
      default:
        return false;
    }
  }

  #restore(thread: Thread, initialize: Message): void {
    const messages: Message[] = [{ ...initialize, id: ownID }, { method: "initialized", params: {} }];
    for (const textDocument of this.#documents.values()) {
      messages.push({ method: "textDocument/didOpen", params: { textDocument } });
    }
    for (const message of messages) thread.languageServer.postMessage(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }
}

/** The protocol counts UTF-16 units, as JavaScript does. */
function offsetOf(text: string, place: Place): number {
  const linesBefore = text.split("\n", place.line);
  return linesBefore.reduce((sum, line) => sum + line.length + 1, place.character);
}
