import { readCatalog, readState } from "@sexton/db";
import { markRestored, readFence } from "@sexton/db/hops";
import { RELOAD_ACTION } from "@sexton/protocol";
import { type Catalog, carryRetiredItems, type Input, stateOf, TICK_MS } from "@sexton/sim";
import { storageProblem } from "@sexton/sqlite";
import { Engine, InjectedFault, type SteppedTick } from "@sexton/worker";
import type { Dice } from "../../apps/worker/src/demo/dice.ts";
import type { Tally } from "./auditor/tally.ts";
import { mustMatch } from "./twin.ts";

const NO_PAGE_LIMIT = 2 ** 30;
const DAY_MS = 24 * 60 * 60 * 1000;

function openEngine(options: ConstructorParameters<typeof Engine>[0]): Engine {
  const engine = new Engine(options);
  // Flushing guards against the machine stopping, which no test here can cause.
  engine.db.$client.pragma("synchronous = off");
  return engine;
}

/** The real engine on real SQLite, with everything going wrong that the worker is meant to survive. */
export class FaultyEngine {
  engine: Engine;
  readonly #dice: Dice;
  readonly #seen: Tally;
  readonly #dataDir: string;
  #catalog: Catalog;
  #timeMs = 0;
  /** Players with a retry job. One that a restart leaves here still runs, as it would from Redis. */
  #jobs: string[] = [];

  /** Each fault is counted in `seen`. */
  constructor(dice: Dice, seen: Tally, options: { dataDir: string; catalog: Catalog; seed: number }) {
    this.#dice = dice;
    this.#seen = seen;
    this.#dataDir = options.dataDir;
    this.#catalog = options.catalog;
    this.engine = openEngine({ ...options, timeMs: 0 });
  }

  get fence(): string | undefined {
    return readFence(this.engine.db)?.restoreId;
  }

  /** Gives the tick that became durable. With `reloaded`, it begins on those manifests. */
  tick(inputs: Input[], reloaded?: Catalog): SteppedTick {
    const step = () => {
      const audit = { action: RELOAD_ACTION, success: true } as const;
      if (reloaded) this.engine.reloadNext(audit, carryRetiredItems(reloaded, readCatalog(this.engine.db)));
      return this.engine.step(inputs, this.#timeMs);
    };
    // A reload is rare, so it is made to meet its share of crashes.
    const crashOdds = reloaded ? 0.1 : 0.005;
    this.#timeMs += TICK_MS;
    if (this.#happens("clock jumps", 0.02)) this.#timeMs = this.#dice.between(0, 90) * DAY_MS;
    if (this.#happens("crashes before the commit", crashOdds)) {
      step();
      this.#reopen();
    }
    if (this.#dice.chance(0.03)) this.engine.faults.arm({ fault: "broken_command", count: this.#dice.between(1, 2) });
    const stepped = step();
    this.#commit(stepped);
    this.#catalog = reloaded ?? this.#catalog;
    if (this.#happens("crashes between the phases", 2 * crashOdds)) this.#restartUnchanged(() => {});
    else this.#finish(stepped);
    this.#runJobs();
    if (this.#happens("crashes between ticks", 0.005)) this.#restartUnchanged(() => this.engine.step([]));
    if (this.#happens("fences", 0.02)) markRestored(this.engine.db, this.#timeMs);
    return stepped;
  }

  /** A clean stop, and a start on other manifests. */
  changeManifests(catalog: Catalog): void {
    this.#seen.add("manifest changes", 1);
    this.#catalog = catalog;
    this.#reopen();
  }

  checkStoredWorld(): void {
    mustMatch("The stored world differs from the running one", readState(this.engine.db), stateOf(this.engine.world));
  }

  #happens(fault: string, odds: number): boolean {
    const happens = this.#dice.chance(odds);
    if (happens) this.#seen.add(fault, 1);
    return happens;
  }

  #commit(stepped: SteppedTick): void {
    const { faults, db } = this.engine;
    if (this.#dice.chance(0.02)) faults.arm({ fault: "tick_commit", count: this.#dice.between(1, 2) });
    // SQLite raises the limit to the file's present size, so the commit fails wherever it first needs a new page.
    const diskFull = this.#dice.chance(0.02);
    if (diskFull) db.$client.pragma("max_page_count = 1");
    while (this.#fails("failed commits", () => this.engine.commit(stepped))) {
      db.$client.pragma(`max_page_count = ${NO_PAGE_LIMIT}`);
    }
    if (diskFull) db.$client.pragma(`max_page_count = ${NO_PAGE_LIMIT}`);
  }

  #finish(stepped: SteppedTick): void {
    const { faults, db } = this.engine;
    if (this.#dice.chance(0.1)) faults.arm({ fault: "death_save", count: this.#dice.between(1, 6) });
    const unwritable = this.#dice.chance(0.05);
    if (unwritable) db.$client.pragma("query_only = on");
    const { toRetry, failures } = this.engine.finish(stepped);
    if (unwritable) db.$client.pragma("query_only = off");
    this.#seen.add("failed saves", failures);
    this.#jobs.push(...toRetry);
  }

  /** Jobs run late, twice, or never. */
  #runJobs(): void {
    const dice = this.#dice;
    this.#jobs = this.#jobs.filter((playerId) => {
      if (dice.chance(0.6)) return true;
      if (dice.chance(0.2)) this.engine.retryEnded(playerId, dice.chance(0.5) ? "full" : "unavailable");
      else {
        this.#seen.add("retry jobs", 1);
        const failed = this.#fails("failed saves", () => this.engine.retrySave(playerId));
        this.engine.retryEnded(playerId, failed ? "failed" : "succeeded");
      }
      return dice.chance(0.1);
    });
  }

  #fails(fault: string, write: () => void): boolean {
    try {
      write();
      return false;
    } catch (error) {
      if (!(error instanceof InjectedFault || storageProblem(error))) throw error;
      this.#seen.add(fault, 1);
      return true;
    }
  }

  /** An engine that is closed in the middle of a tick saves nothing, so `beforeClosing` may begin one. */
  #restartUnchanged(beforeClosing: () => void): void {
    const before = structuredClone(stateOf(this.engine.world));
    beforeClosing();
    this.#reopen();
    const after = stateOf(this.engine.world);
    // A start announces the open locks.
    before.counters.event += before.deaths.filter(({ lock }) => lock?.clearedTick === null).length;
    mustMatch("The reloaded world differs from the one that was running", after, before);
  }

  #reopen(): void {
    this.engine.close();
    this.engine = openEngine({ dataDir: this.#dataDir, catalog: this.#catalog, timeMs: this.#timeMs });
  }
}
