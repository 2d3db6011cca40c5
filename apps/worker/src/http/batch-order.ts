/** Enough for minutes of requests from many game servers. A predecessor is only ever a tick or two old. */
const REMEMBERED_BATCHES = 10_000;
const MAX_BATCH_ID_LENGTH = 128;

type Outcome = "queued" | "refused" | "replaced";

/**
 * Keeps one client's overlapping requests in order. A request may name itself in `Sexton-Batch` and its predecessor in
 * `Sexton-Follows`; it is then queued only after that one, even if it overtook it on another connection.
 */
export class BatchOrder {
  /** What became of each recent request, oldest first. */
  readonly #outcomes = new Map<string, Outcome>();
  readonly #followers = new Map<string, () => void>();
  readonly #patienceMs: number;

  constructor(patienceMs = 5000) {
    this.#patienceMs = patienceMs;
  }

  /** Whether the predecessor has been queued, after waiting a while to learn. If not, the request must be refused. */
  async mayQueue(follows: string | undefined): Promise<boolean> {
    if (follows === undefined) return true;
    if (!this.#outcomes.has(follows)) {
      await new Promise<void>((resolve) => {
        const wake = () => {
          clearTimeout(timer);
          this.#followers.delete(follows);
          resolve();
        };
        const timer = setTimeout(wake, this.#patienceMs).unref();
        this.#followers.set(follows, wake);
      });
    }
    return this.#outcomes.get(follows) === "queued";
  }

  /** Call when a request comes in. It may be a second try under the name of one that was refused. */
  markArrived(batchId: string | undefined): void {
    if (batchId !== undefined && this.#outcomes.get(batchId) === "refused") this.#outcomes.delete(batchId);
  }

  /** Call once a request's commands have their place in line. */
  markQueued(batchId: string | undefined): void {
    this.#settle(batchId, "queued");
  }

  /** Call when a request fails. Unless it had been queued by then, its follower is refused at once. */
  markFailed(batchId: string | undefined): void {
    this.#settle(batchId, "refused");
  }

  /** `batchIds`, with commas between, are requests that their client gave up on. A proxy may yet deliver one. */
  markReplaced(batchIds: string | undefined): void {
    for (const batchId of batchIds?.split(",") ?? []) this.#settle(batchId.trim(), "replaced");
  }

  isReplaced(batchId: string | undefined): boolean {
    return batchId !== undefined && this.#outcomes.get(batchId) === "replaced";
  }

  #settle(batchId: string | undefined, outcome: Outcome): void {
    if (batchId === undefined || batchId.length > MAX_BATCH_ID_LENGTH) return;
    if (outcome === "refused" && this.#outcomes.has(batchId)) return;
    this.#outcomes.set(batchId, outcome);
    for (const oldest of this.#outcomes.keys()) {
      if (this.#outcomes.size <= REMEMBERED_BATCHES) break;
      this.#outcomes.delete(oldest);
    }
    this.#followers.get(batchId)?.();
  }
}
