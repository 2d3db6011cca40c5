import { archiveOf, commitTick, type Db, saveTiming, type TickTiming, writeTogether } from "@sexton/db";
import {
  type Input,
  type Notice,
  type PersistAction,
  type Result,
  recallFor,
  step,
  type TickInput,
  type TickOutput,
  type World,
} from "@sexton/sim";
import type { RetryOutcome } from "../retry-queue/index.ts";
import { Faults, InjectedFault } from "./faults.ts";
import { HoldingsSaver, type SaveReport } from "./holdings-saver.ts";
import { type LoadOptions, loadWorld } from "./load.ts";
import { writeProblem } from "./problems.ts";
import { siftRepeats } from "./repeats.ts";
import { Stopwatch } from "./stopwatch.ts";

const AUDITED_AS: Record<Exclude<RetryOutcome, "succeeded">, PersistAction> = {
  failed: "DEATH_PERSIST_DESYNC",
  full: "DEATH_PERSIST_RETRY_QUEUE_FULL",
  unavailable: "DEATH_PERSIST_RETRY_UNAVAILABLE",
};

/** A tick that has run in memory. Nobody may be told of it until `commit` has returned. */
export interface SteppedTick {
  input: TickInput;
  output: TickOutput;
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
  readonly world: World;
  readonly db: Db;
  readonly warnings: string[];
  readonly faults = new Faults();
  readonly #saver: HoldingsSaver;
  readonly #closeFiles: () => void;
  #notices: Notice[] = [];
  #unstoredTiming: TickTiming | undefined;
  /** Memory is ahead of the database while `stepped`, and is not to be trusted after a step that threw. */
  #stage: "idle" | "stepping" | "stepped" | "committed" = "idle";

  constructor(options: LoadOptions) {
    const { world, db, warnings, close } = loadWorld(options);
    this.world = world;
    this.db = db;
    this.warnings = warnings;
    this.#closeFiles = close;
    this.#saver = new HoldingsSaver(db, this.faults);
  }

  get unsavedPlayers(): number {
    return this.#saver.unsavedCount;
  }

  step(inputs: readonly Input[], timeMs = Date.now(), latenessMs = 0): SteppedTick {
    this.#expect("idle");
    this.#stage = "stepping";
    const stopwatch = new Stopwatch();
    const slow = this.faults.take("slow_tick");
    if (slow) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, slow.ms);

    const { fresh, answer } = siftRepeats(this.db, inputs);
    const input = {
      timeMs,
      commands: fresh,
      recalled: recallFor(this.world, fresh, archiveOf(this.db)),
      notices: this.#notices,
    };
    this.#notices = [];
    const output = step(this.world, input, (phase) => stopwatch.lap(phase));
    this.#stage = "stepped";
    return { input, output, results: answer(output.results), latenessMs, stopwatch };
  }

  /** Phase one. If it throws, nothing was written, and the same tick must be committed again. */
  commit({ input, output, stopwatch }: SteppedTick): void {
    this.#expect("stepped");
    writeTogether(this.db, () => {
      commitTick(this.db, { world: this.world, input, output, previousTiming: this.#unstoredTiming });
      if (this.faults.take("tick_commit")) throw new InjectedFault("an injected fault");
    });
    this.#unstoredTiming = undefined;
    this.#stage = "committed";
    stopwatch.lap("commit");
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

  /** Between ticks, this saves everyone first. In the middle of one, it leaves what a crash would. */
  close(): void {
    try {
      if (this.#stage !== "idle") return;
      this.#saver.saveEveryone();
      const timing = this.#unstoredTiming;
      if (timing) writeTogether(this.db, () => saveTiming(this.db, timing));
    } catch (error) {
      writeProblem(error);
    } finally {
      this.#closeFiles();
    }
  }

  #expect(stage: "idle" | "stepped" | "committed"): void {
    if (this.#stage !== stage) throw new Error(`The engine is ${this.#stage}, not ${stage}`);
  }
}
