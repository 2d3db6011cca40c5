/** Enough for minutes of requests from many game servers. A predecessor is only ever a tick or two old. */
const REMEMBERED_BATCHES = 10_000;
const MAX_BATCH_ID_LENGTH = 128;

/**
 * Keeps one client's overlapping requests in order. A request may name itself in `Sexton-Batch` and its predecessor in
 * `Sexton-Follows`; it is then queued only after that one, even if it overtook it on another connection.
 */
export class BatchOrder {
  readonly #queued = new Set<string>();
  readonly #followers = new Map<string, () => void>();
  readonly #patienceMs: number;

  constructor(patienceMs = 5000) {
    this.#patienceMs = patienceMs;
  }

  /** Whether the predecessor has been queued, after waiting a while for it. If not, the request must be refused. */
  async mayQueue(follows: string | undefined): Promise<boolean> {
    if (follows === undefined || this.#queued.has(follows)) return true;
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#followers.delete(follows);
        resolve();
      };
      const timer = setTimeout(wake, this.#patienceMs).unref();
      this.#followers.set(follows, wake);
    });
    return this.#queued.has(follows);
  }

  /** Call once a request's commands have their place in line. */
  markQueued(batchId: string | undefined): void {
    if (batchId === undefined || batchId.length > MAX_BATCH_ID_LENGTH) return;
    this.#queued.add(batchId);
    for (const oldest of this.#queued) {
      if (this.#queued.size <= REMEMBERED_BATCHES) break;
      this.#queued.delete(oldest);
    }
    this.#followers.get(batchId)?.();
  }
}
