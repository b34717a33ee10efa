import { type Ended, failure, SpecError } from "./errors";
import type { Methods, Progress, Reply, Start } from "./protocol";

type Answer = Methods[keyof Methods]["answer"];

interface Pending {
  resolve(answer: Answer): void;
  reject(error: Error): void;
  onProgress: ((progress: Progress) => void) | undefined;
}

/** Go writes an empty list as null. Nothing else in a reply is ever null. */
const nullAsEmpty = (_key: string, value: unknown) => value ?? [];

/** One Web Worker that runs mc. Once it has ended, it stays so. */
export class Thread {
  /** Why the worker ended, if it has. */
  ended: Ended | undefined;
  onEnd: ((why: Ended) => void) | undefined;
  readonly languageServer: MessagePort;

  readonly #worker: Worker;
  readonly #service: MessagePort;
  readonly #pending = new Map<number, Pending>();
  #lastID = 0;

  constructor(module: WebAssembly.Module, script: URL | string) {
    const service = new MessageChannel();
    const languageServer = new MessageChannel();
    this.languageServer = languageServer.port1;
    this.#service = service.port1;
    this.#service.onmessage = (event: MessageEvent<string>) => {
      this.#receive(JSON.parse(event.data, nullAsEmpty) as Reply<Answer>);
    };

    this.#worker = new Worker(script);
    this.#worker.onmessage = (event: MessageEvent<string>) => {
      this.end(failure(event.data));
    };
    this.#worker.onerror = (event) => {
      this.end(failure(event.message || `${String(script)} could not be loaded`));
    };
    const start: Start = { module, ports: { service: service.port2, languageServer: languageServer.port2 } };
    this.#worker.postMessage(start, Object.values(start.ports));
  }

  /** Whether some request has no answer yet. */
  get busy(): boolean {
    return this.#pending.size > 0;
  }

  /** Sends a request. The worker answers them in order. */
  call<Method extends keyof Methods>(
    method: Method,
    argument: Methods[Method]["argument"],
    onProgress?: (progress: Progress) => void,
  ): Promise<Methods[Method]["answer"]> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastID;
      this.#pending.set(id, { resolve, reject, onProgress });
      this.#service.postMessage(JSON.stringify({ id, method, argument }));
    });
  }

  /** Ends the worker, whatever it is doing, and rejects its requests. */
  end(why: Ended): void {
    if (this.ended) return;
    this.ended = why;
    this.#worker.terminate();
    for (const port of [this.#service, this.languageServer]) {
      port.onmessage = null;
      port.close();
    }
    for (const pending of this.#pending.values()) pending.reject(why);
    this.#pending.clear();
    this.onEnd?.(why);
  }

  #receive(reply: Reply<Answer>): void {
    const pending = this.#pending.get(reply.id);
    if ("progress" in reply) {
      pending?.onProgress?.(reply.progress);
      return;
    }
    this.#pending.delete(reply.id);
    if ("error" in reply) pending?.reject(new SpecError(reply.error));
    else pending?.resolve(reply.answer);
  }
}
