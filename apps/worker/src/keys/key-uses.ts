import type { KeyUse } from "@sexton/db/keys";
import type { WorkerKey } from "@sexton/protocol";

const REPORT_EVERY_MS = 3_600_000;
/** After a quiet hour, a use is news. This is long enough for the first request's commands to be counted. */
const FIRST_REPORT_MS = 1000;
const MAX_ADDRESSES = 20;

interface Tally {
  use: KeyUse;
  timer: NodeJS.Timeout;
}

/** Counts in memory what each key does, and reports it once an hour, so that no request causes a write. */
export class KeyUses {
  readonly #report: (use: KeyUse) => void;
  readonly #tallies = new Map<string, Tally>();
  readonly #reportedAtMs = new Map<string, number>();
  readonly #lastUsedMs = new Map<string, number>();

  constructor(report: (use: KeyUse) => void) {
    this.#report = report;
  }

  /** The stored time may be an hour behind. */
  withLastUse(key: WorkerKey): WorkerKey {
    return { ...key, lastUsedMs: this.#lastUsedMs.get(key.hash) ?? key.lastUsedMs };
  }

  countRequest(key: WorkerKey, address: string | undefined, refusedAs?: KeyUse["refusedAs"]): void {
    const use = this.touch(key, refusedAs);
    use.requests++;
    if (address && use.addresses.length < MAX_ADDRESSES && !use.addresses.includes(address))
      use.addresses.push(address);
  }

  countCommands(key: WorkerKey, types: Iterable<string>): void {
    const { commands } = this.touch(key);
    for (const type of types) commands[type] = (commands[type] ?? 0) + 1;
  }

  /** Notes that the key is in use now, and gives its open tally. */
  touch({ hash, name }: WorkerKey, refusedAs?: KeyUse["refusedAs"]): KeyUse {
    const [id, nowMs] = [`${hash} ${refusedAs}`, Date.now()];
    let tally = this.#tallies.get(id);
    if (!tally) {
      const dueInMs = Math.min((this.#reportedAtMs.get(id) ?? 0) - nowMs, 0) + REPORT_EVERY_MS;
      tally = {
        use: { hash, name, refusedAs, fromMs: nowMs, toMs: nowMs, requests: 0, commands: {}, addresses: [] },
        timer: setTimeout(() => this.#close(id), Math.max(dueInMs, FIRST_REPORT_MS)).unref(),
      };
      this.#tallies.set(id, tally);
    }
    tally.use.toMs = nowMs;
    if (!refusedAs) this.#lastUsedMs.set(hash, nowMs);
    return tally.use;
  }

  /** Reports without waiting for the hour: on one key, or on all. */
  flush(hash?: string): void {
    for (const [id, { use }] of this.#tallies) if (hash === undefined || use.hash === hash) this.#close(id);
  }

  #close(id: string): void {
    const tally = this.#tallies.get(id);
    if (!tally) return;
    clearTimeout(tally.timer);
    this.#tallies.delete(id);
    this.#reportedAtMs.set(id, Date.now());
    this.#report(tally.use);
  }
}
