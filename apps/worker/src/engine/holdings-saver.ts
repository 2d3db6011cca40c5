// Phase two: decides whose holdings to save, and when.

import {
  type HoldingsSave,
  nextSaveTick,
  playersBehind,
  readHoldingsButContainers,
  readMeta,
  saveHoldings,
} from "@sexton/db";
import type { Holdings, Journal, World } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { type Faults, InjectedFault } from "./faults.ts";
import { writeProblem } from "./problems.ts";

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
      const holdings = readHoldingsButContainers(db, playerId);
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
    for (const player of journal.changed.holdings)
      this.#note(player, nextSaveTick(this.#db, player.playerId, world.tick));
    const justDied = new Set<string>();
    for (const { playerId } of journal.newDeaths) {
      if (this.#withJob.has(playerId)) continue;
      justDied.add(playerId);
      this.#note(
        world.players.get(playerId) ?? { playerId, holdings: readHoldingsButContainers(this.#db, playerId) },
        world.tick,
      );
    }
    this.#committedEntry = world.counters.ledgerEntry;

    // A start reads the ledger from the first player who is behind, and a few ticks of an import make that very long.
    const everyoneIsDue = journal.imported.size > 0;
    const due = [...this.#behind.values()].filter(
      ({ playerId, dueTick }) => (everyoneIsDue || dueTick <= world.tick) && !this.#withJob.has(playerId),
    );
    const faulted = new Set(due.filter(({ playerId }) => justDied.has(playerId) && this.#faults.take("death_save")));
    // Entries that touch only containers leave nobody behind, and a save of nobody records that.
    const onlyMarks = this.#behind.size === 0 && journal.changed.slots.length > 0;
    const saving = due.filter((player) => !faulted.has(player));
    const problem = saving.length > 0 || onlyMarks ? this.#trySave(saving) : undefined;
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
    if (this.#behind.has(playerId)) this.#save([{ playerId, holdings: readHoldingsButContainers(this.#db, playerId) }]);
  }

  /** The player's job is over, however it went, so ordinary saves take them again. */
  retryEnded(playerId: string): void {
    this.#withJob.delete(playerId);
  }

  /** Call when the world in memory is thrown away. The holdings kept here were its own, and changed with it. */
  rereadHoldings(): void {
    for (const player of this.#behind.values()) player.holdings = readHoldingsButContainers(this.#db, player.playerId);
  }

  /** For a clean stop or a silent game. A failure here loses nothing: the players are still behind, here and at a start. */
  saveEveryone(): void {
    if (this.#behind.size > 0) this.#save([...this.#behind.values()]);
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
      this.#save(players);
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
