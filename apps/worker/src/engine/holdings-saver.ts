// Phase two: decides whose holdings to save, and when.
import { type Db, type HoldingsSave, playersBehind, readHoldings, readMeta, saveHoldings } from "@sexton/db";
import type { Holdings, Journal, World } from "@sexton/sim";
import { type Faults, InjectedFault } from "./faults.ts";
import { writeProblem } from "./problems.ts";

/** A busy player changes every tick, and waiting this long turns those changes into one write. */
const BATCH_TICKS = 10;

/** A player whose saved row lags the ledger. */
interface Behind {
  playerId: string;
  holdings: Holdings;
  /** The row is known to reflect the ledger this far. */
  throughEntry: number;
  dueTick: number;
  /** A save has failed, and none has succeeded since. */
  unsaved: boolean;
}

export interface SaveReport {
  /** Players whose save after a death failed. Each must be offered to the retry queue, then given to `retryEnded`. */
  toRetry: string[];
  failures: number;
  problem?: string;
}

export class HoldingsSaver {
  readonly #db: Db;
  readonly #faults: Faults;
  readonly #behind = new Map<string, Behind>();
  /** While a player has a job, only that job saves them. */
  readonly #withJob = new Set<string>();
  #committedEntry: number;

  /** Picks up the players whom the last run left unsaved. */
  constructor(db: Db, faults: Faults) {
    this.#db = db;
    this.#faults = faults;
    const { savedThroughEntry, counters, tick } = readMeta(db);
    this.#committedEntry = counters.ledgerEntry;
    for (const playerId of playersBehind(db)) {
      const holdings = readHoldings(db, playerId);
      this.#behind.set(playerId, {
        playerId,
        holdings,
        throughEntry: savedThroughEntry,
        dueTick: tick,
        unsaved: false,
      });
    }
  }

  get unsavedCount(): number {
    let count = 0;
    for (const { unsaved } of this.#behind.values()) if (unsaved) count++;
    return count;
  }

  /** Call once a tick is durable, and before the next begins. */
  afterCommit(world: World, journal: Journal): SaveReport {
    for (const player of journal.changed.holdings) this.#note(player, world.tick + BATCH_TICKS);
    const justDied = new Set<string>();
    for (const { playerId } of journal.newDeaths) {
      if (this.#withJob.has(playerId)) continue;
      justDied.add(playerId);
      this.#note(world.players.get(playerId) ?? { playerId, holdings: readHoldings(this.#db, playerId) }, world.tick);
    }
    this.#committedEntry = world.counters.ledgerEntry;

    const due = [...this.#behind.values()].filter(
      ({ playerId, dueTick }) => dueTick <= world.tick && !this.#withJob.has(playerId),
    );
    const faulted = new Set(due.filter(({ playerId }) => justDied.has(playerId) && this.#faults.take("death_save")));
    const problem = this.#trySave(due.filter((player) => !faulted.has(player)));
    const failed = problem === undefined ? [...faulted] : due;

    for (const player of failed) player.unsaved = true;
    const toRetry = failed.map(({ playerId }) => playerId).filter((playerId) => justDied.has(playerId));
    for (const playerId of toRetry) this.#withJob.add(playerId);
    return {
      toRetry,
      failures: failed.length,
      problem: problem ?? (faulted.size > 0 ? "an injected fault" : undefined),
    };
  }

  /** A retry job's save. It reads what is durable, so it is right whenever and however often it runs. */
  retry(playerId: string): void {
    if (this.#faults.take("death_save")) throw new InjectedFault("an injected fault");
    if (this.#behind.has(playerId)) this.#save([{ playerId, holdings: readHoldings(this.#db, playerId) }]);
  }

  /** The player's job is over, however it went, so ordinary saves take them again. */
  retryEnded(playerId: string): void {
    this.#withJob.delete(playerId);
  }

  /** For a clean stop. A failure here loses nothing: the next start picks the players up. */
  saveEveryone(): void {
    this.#trySave([...this.#behind.values()]);
  }

  #note({ playerId, holdings }: { playerId: string; holdings: Holdings }, dueTick: number): void {
    const known = this.#behind.get(playerId);
    if (!known)
      this.#behind.set(playerId, { playerId, holdings, throughEntry: this.#committedEntry, dueTick, unsaved: false });
    else {
      // A player who was let go of and recalled is a new record.
      known.holdings = holdings;
      known.dueTick = Math.min(known.dueTick, dueTick);
    }
  }

  #trySave(players: HoldingsSave["players"]): string | undefined {
    try {
      if (players.length > 0) this.#save(players);
      return undefined;
    } catch (error) {
      return writeProblem(error);
    }
  }

  #save(players: HoldingsSave["players"]): void {
    const saving = new Set(players.map(({ playerId }) => playerId));
    // The map is in order of falling behind, so the first who stays behind is furthest behind.
    let savedThroughEntry = this.#committedEntry;
    for (const { playerId, throughEntry } of this.#behind.values()) {
      if (saving.has(playerId)) continue;
      savedThroughEntry = throughEntry;
      break;
    }
    saveHoldings(this.#db, { players, throughEntry: this.#committedEntry, savedThroughEntry });
    for (const playerId of saving) this.#behind.delete(playerId);
  }
}
