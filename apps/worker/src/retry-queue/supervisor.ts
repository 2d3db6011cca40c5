import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { BEAT_MS, type FromThread, messageOf, type StoreSettings, type ThreadData, type ToThread } from "./protocol.ts";

// Patience is counted in beats, not read from a clock, so that time for which this thread was itself blocked or
// suspended is not held against the other.
const START_PATIENCE_BEATS = 120;
const SILENCE_PATIENCE_BEATS = 20;
const STEADY_AFTER_BEATS = 10;

const FIRST_RESTART_DELAY_MS = 250;
const LONGEST_RESTART_DELAY_MS = 30_000;
const STOP_GRACE_MS = 1000;

interface Listener {
  onMessage(message: FromThread, reply: (message: ToThread) => void): void;
  onFailure(reason: string): void;
  onBeat(): void;
}

/** Keeps one queue thread alive: replaces it when it dies or falls silent, more slowly while that keeps happening. */
export class Supervisor {
  private thread: Worker | undefined;
  private beatsUntilGivingUp = 0;
  private reportsFromThread = 0;
  private failuresInARow = 0;
  private restartTimer: NodeJS.Timeout | undefined;
  private termination: Promise<unknown> = Promise.resolve();
  private stopped = false;
  private readonly beatTimer = setInterval(() => this.beat(), BEAT_MS);

  constructor(
    private readonly settings: StoreSettings,
    private readonly listener: Listener,
  ) {
    this.startAfter(0);
  }

  send(message: ToThread): void {
    this.thread?.postMessage(message);
  }

  /** Ends the thread, reports why, and starts another. */
  replace(reason: string): void {
    if (!this.thread) return;
    this.termination = this.thread.terminate();
    this.thread = undefined;
    this.fail(reason);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearInterval(this.beatTimer);
    clearTimeout(this.restartTimer);
    const { thread } = this;
    this.thread = undefined;
    // Closing PGlite spares its next start a recovery. Redis has nothing to close that ending the thread doesn't.
    if (thread && this.settings.backend === "pglite" && this.reportsFromThread > 0) {
      thread.postMessage({ type: "stop" } satisfies ToThread);
      await once(thread, "exit", { signal: AbortSignal.timeout(STOP_GRACE_MS) }).catch(() => {});
    }
    await Promise.all([thread?.terminate(), this.termination]);
  }

  private fail(reason: string): void {
    this.startAfter(Math.min(FIRST_RESTART_DELAY_MS * 2 ** this.failuresInARow++, LONGEST_RESTART_DELAY_MS));
    this.listener.onFailure(reason);
  }

  private startAfter(delayMs: number): void {
    this.restartTimer = setTimeout(() => {
      // Two threads must never have the embedded store open at once.
      this.termination.then(() => this.start()).catch((error) => this.fail(messageOf(error)));
    }, delayMs);
  }

  private start(): void {
    if (this.stopped) return;
    const workerData: ThreadData = { ...this.settings, afterFailure: this.failuresInARow > 0 };
    const thread = new Worker(new URL("./retry-queue.thread.js", import.meta.url), { workerData, name: "retry-queue" });
    this.thread = thread;
    this.beatsUntilGivingUp = START_PATIENCE_BEATS;
    this.reportsFromThread = 0;
    const isCurrent = () => this.thread === thread;
    thread.on("error", (error) => isCurrent() && this.replace(messageOf(error)));
    thread.on("exit", () => isCurrent() && this.replace("The queue's thread ended"));
    thread.on("message", (message: FromThread) => {
      if (!isCurrent()) return;
      this.beatsUntilGivingUp = SILENCE_PATIENCE_BEATS;
      if (message.type === "jobs" && ++this.reportsFromThread >= STEADY_AFTER_BEATS) this.failuresInARow = 0;
      this.listener.onMessage(message, (reply) => thread.postMessage(reply));
    });
  }

  private beat(): void {
    if (--this.beatsUntilGivingUp <= 0) this.replace("The queue's thread stopped answering");
    this.listener.onBeat();
  }
}
