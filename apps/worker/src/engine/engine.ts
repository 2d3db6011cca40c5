import { randomBytes } from "node:crypto";
import { commitTick, readCatalog, readMeta, readState, saveTiming, type TickTiming } from "@sexton/db";
import type { AuditEntry, PersistAction, Result } from "@sexton/protocol";
import { type Catalog, carryRetiredItems, createWorld, type Input, type Notice, type World } from "@sexton/sim";
import { type Db, rehearseWrite, writeTogether } from "@sexton/sqlite";
import type { RetryOutcome } from "../retry-queue/index.ts";
import { Faults, InjectedFault } from "./faults.ts";
import { HoldingsSaver, type SaveReport } from "./holdings-saver.ts";
import { isolateBugs } from "./isolate.ts";
import { type LoadOptions, loadWorld } from "./load.ts";
import { isBug, writeProblem } from "./problems.ts";
import { type Sifted, siftRepeats } from "./repeats.ts";
import { type RanTick, type Reloading, runTick, type TickSetting } from "./run-tick.ts";
import { Stopwatch } from "./stopwatch.ts";

const AUDITED_AS: Record<Exclude<RetryOutcome, "succeeded">, PersistAction> = {
  failed: "DEATH_PERSIST_DESYNC",
  full: "DEATH_PERSIST_RETRY_QUEUE_FULL",
  unavailable: "DEATH_PERSIST_RETRY_UNAVAILABLE",
};

/** A tick that has run in memory. Nobody may be told of it until `commit` has returned. */
export interface SteppedTick extends RanTick, Pick<Sifted, "answer"> {
  /** What was thrown by the commands that had to be left out. */
  bugs: unknown[];
  /** One for each input that `step` was given, repeats included. */
  results: Result[];
  latenessMs: number;
  stopwatch: Stopwatch;
}

export interface FinishedTick extends SaveReport {
  timing: TickTiming;
}

/**
 * A world and its database, with no clock and no network. A tick is three calls: `step`, then `commit` until it
 * succeeds, then `finish`.
 */
export class Engine {
  readonly db: Db;
  readonly warnings: string[];
  readonly faults = new Faults();
  readonly #saver: HoldingsSaver;
  readonly #closeFiles: () => void;
  /** Not from the world's own generator, which a restored backup or a world of the same seed would repeat. */
  readonly #runId = randomBytes(8).toString("hex");
  #world: World;
  #notices: Notice[] = [];
  #reloading: Reloading | undefined;
  #unstoredTiming: TickTiming | undefined;
  /** Memory is ahead of the database while `stepped`, and is not to be trusted after a step that threw. */
  #stage: "idle" | "stepping" | "stepped" | "committed" = "idle";

  constructor(options: LoadOptions) {
    const { world, db, warnings, close } = loadWorld(options);
    this.#world = world;
    this.db = db;
    this.warnings = warnings;
    this.#closeFiles = close;
    this.#saver = new HoldingsSaver(db, this.faults);
  }

  /** Replaced after a bug, so don't hold on to it. */
  get world(): World {
    return this.#world;
  }

  get unsavedPlayers(): number {
    return this.#saver.unsavedCount;
  }

  /**
   * Has the next tick begin on `catalog`, with the items that it no longer defines, and store it in its commit. Without one,
   * the manifests are unchanged and the reload is only audited.
   */
  reloadNext(audit: AuditEntry, catalog?: Catalog): void {
    this.#expect("idle");
    // The world's catalog is always the last that was stored.
    const catalogId = readMeta(this.db).catalogId + (catalog ? 1 : 0);
    // A hop may have brought an item since the caller read the stored catalog.
    const carried = catalog && carryRetiredItems(catalog, { items: [...this.world.catalog.items.values()] });
    this.#reloading = { reload: { catalogId, audit }, catalog: carried };
  }

  step(inputs: readonly Input[], timeMs = Date.now(), latenessMs = 0): SteppedTick {
    this.#expect("idle");
    this.#stage = "stepping";
    const stopwatch = new Stopwatch();
    const slow = this.faults.take("slow_tick");
    if (slow) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, slow.ms);

    const { fresh, answer } = siftRepeats(this.db, inputs);
    const sabotaged = new Set(fresh.filter((input) => input.type !== "rejected" && this.faults.take("broken_command")));
    const ran = this.#runWithoutBugs(fresh, {
      timeMs,
      runId: this.#runId,
      notices: this.#notices,
      ...this.#reloading,
      stopwatch,
      sabotaged,
    });
    this.#notices = [];
    this.#stage = "stepped";
    return { ...ran, results: answer(ran.output.results), answer, latenessMs, stopwatch };
  }

  /**
   * Phase one. If it throws, nothing was written, and the same tick must be committed again. If a bug keeps the tick
   * from being written, `stepped` is changed to a run without the commands at fault.
   */
  commit(stepped: SteppedTick): void {
    this.#expect("stepped");
    try {
      this.#write(stepped);
    } catch (error) {
      // Inside a caller's transaction, the part that was written has not been undone.
      if (!isBug(error) || this.db.$client.inTransaction) throw error;
      this.#stepAgain(stepped);
      this.#write(stepped);
    }
    this.#unstoredTiming = undefined;
    this.#reloading = undefined;
    this.#stage = "committed";
    stepped.stopwatch.lap("commit");
  }

  /** Phase two. */
  finish({ input, output, latenessMs, stopwatch }: SteppedTick): FinishedTick {
    this.#expect("committed");
    const report = this.#saver.afterCommit(this.world, output);
    stopwatch.lap("save");
    let playersOnline = 0;
    for (const { online, test } of this.world.players.values()) if (online && !test) playersOnline++;
    const timing = {
      tick: this.world.tick,
      timeMs: input.timeMs,
      durationMs: stopwatch.totalMs,
      latenessMs,
      phasesMs: stopwatch.laps,
      commands: input.commands.length,
      playersOnline,
    };
    this.#unstoredTiming = timing;
    this.#stage = "idle";
    return { ...report, timing };
  }

  /** A whole tick, for callers that expect its commit to succeed. */
  tick(inputs: readonly Input[] = [], timeMs = Date.now()): SteppedTick & FinishedTick {
    const stepped = this.step(inputs, timeMs);
    this.commit(stepped);
    return { ...stepped, ...this.finish(stepped) };
  }

  /** What a retry job does. Throws if the save fails. */
  retrySave(playerId: string): void {
    this.#saver.retry(playerId);
  }

  retryEnded(playerId: string, outcome: RetryOutcome, reason?: string): void {
    this.#saver.retryEnded(playerId);
    if (outcome !== "succeeded")
      this.#notices.push({ action: AUDITED_AS[outcome], playerId, failureReason: reason ?? outcome });
  }

  /** Stores what otherwise waits for later ticks: everyone's holdings, and the last tick's timing. Throws if it can't. */
  saveEverything(): void {
    this.#expect("idle");
    this.#saver.saveEveryone();
    const timing = this.#unstoredTiming;
    if (timing) writeTogether(this.db, () => saveTiming(this.db, timing));
    this.#unstoredTiming = undefined;
  }

  /** Between ticks, this saves everyone first. In the middle of one, it leaves what a crash would. */
  close(): void {
    try {
      if (this.#stage === "idle") this.saveEverything();
    } catch (error) {
      writeProblem(error);
    } finally {
      this.#closeFiles();
    }
  }

  /** Every run but the first starts from the stored world. So does the first, if memory is `spoiled`. */
  #runWithoutBugs(commands: Input[], setting: TickSetting, spoiled = false): RanTick & { bugs: unknown[] } {
    let mustReload = spoiled;
    const { tick, errors } = isolateBugs(commands, (some) => {
      if (mustReload) this.#world = createWorld(readCatalog(this.db), readState(this.db));
      mustReload = true;
      return runTick(this.db, this.#world, some, setting);
    });
    if (spoiled || errors.length > 0) this.#saver.rereadHoldings();
    return { ...tick, bugs: errors };
  }

  #stepAgain(stepped: SteppedTick): void {
    this.#stage = "stepping";
    const { input, stopwatch, answer, bugs } = stepped;
    const check = (tick: RanTick) => this.#rehearseWrite(tick);
    const ran = this.#runWithoutBugs(
      input.commands,
      { ...input, ...this.#reloading, stopwatch, sabotaged: new Set(), check },
      true,
    );
    Object.assign(stepped, ran, { results: answer(ran.output.results), bugs: [...bugs, ...ran.bugs] });
    this.#stage = "stepped";
  }

  #write({ input, output }: RanTick): void {
    writeTogether(this.db, () => {
      commitTick(this.db, {
        world: this.world,
        input,
        output,
        newCatalog: this.#reloading?.catalog,
        previousTiming: this.#unstoredTiming,
      });
      if (this.faults.take("tick_commit")) throw new InjectedFault("an injected fault");
    });
  }

  #rehearseWrite({ input, output }: RanTick): void {
    rehearseWrite(this.db, () => commitTick(this.db, { world: this.world, input, output }));
  }

  #expect(stage: "idle" | "stepped" | "committed"): void {
    if (this.#stage !== stage) throw new Error(`The engine is ${this.#stage}, not ${stage}`);
  }
}
