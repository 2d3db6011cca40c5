import { EventEmitter } from "node:events";
import { Worker } from "node:worker_threads";
import { UserError } from "@sexton/protocol";
import type { FromTicker, TickerRequest, TickerSetup, ToTicker } from "./protocol.ts";

/** The ticker stopped before it answered. Nothing of the request was committed. */
export class TickerStopped extends Error {
  override name = "TickerStopped";
}

type News = Exclude<FromTicker, { kind: "reply" | "failure" | "refused" }>;
type NewsEvents = { [Item in News as Item["kind"]]: [Item] };

/** The main thread's end of the ticker's thread. What the ticker reports comes as events, named by `kind`. */
export class TickerLink extends EventEmitter<NewsEvents> {
  /** Resolves when the thread has stopped on request, and rejects if it could not go on. */
  readonly ended: Promise<void>;
  readonly #thread: Worker;
  readonly #pending = new Map<number, { resolve(body: string): void; reject(error: Error): void }>();
  #lastRequestId = 0;
  #running = true;
  #failure: Error | undefined;

  constructor(setup: TickerSetup) {
    super();
    // Each event stream waits for `committed`.
    this.setMaxListeners(0);
    this.#thread = new Worker(new URL("./ticker.thread.js", import.meta.url), { workerData: setup });
    this.#thread.on("message", (message: FromTicker) => this.#receive(message));
    this.#thread.on("error", (error) => {
      this.#failure = error;
    });
    this.ended = new Promise((resolve, reject) => {
      this.#thread.on("exit", () => {
        this.#running = false;
        for (const request of this.#pending.values()) request.reject(new TickerStopped());
        if (this.#failure) reject(this.#failure);
        else resolve();
      });
    });
  }

  /** Gives the JSON of the answer. */
  request(request: TickerRequest): Promise<string> {
    if (!this.#running) return Promise.reject(new TickerStopped());
    const requestId = ++this.#lastRequestId;
    this.tell({ ...request, requestId });
    return new Promise<string>((resolve, reject) => this.#pending.set(requestId, { resolve, reject })).finally(() =>
      this.#pending.delete(requestId),
    );
  }

  tell(message: ToTicker): void {
    this.#thread.postMessage(message);
  }

  #receive(message: FromTicker): void {
    if (message.kind === "reply") this.#pending.get(message.requestId)?.resolve(message.body);
    else if (message.kind === "failure") this.#pending.get(message.requestId)?.reject(new Error(message.problem));
    else if (message.kind === "refused") this.#failure = new UserError(message.message);
    else (this as EventEmitter).emit(message.kind, message);
  }
}
