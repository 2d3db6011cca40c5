import { setImmediate as yieldToMessages } from "node:timers/promises";
import { saveCheckpoint } from "@sexton/db";
import { type Input, TICK_MS } from "@sexton/sim";
import type { Engine, SteppedTick } from "../engine/engine.ts";
import { writeProblem } from "../engine/problems.ts";
import { countTick } from "../metrics/tick-counts.ts";
import { pause, RealtimeClock } from "./clock.ts";
import type { FromTicker, TickerSetup, ToTicker } from "./protocol.ts";
import { Upkeep } from "./upkeep.ts";

const FIRST_COMMIT_RETRY_MS = 50;

type Batch = Extract<ToTicker, { kind: "commands" }>;
type Advance = Extract<ToTicker, { kind: "ticks" }>;

/** Drives an engine: decides when it ticks and with which requests, and answers them once the tick is durable. */
export class Ticker {
  readonly #engine: Engine;
  readonly #settings: TickerSetup["settings"];
  readonly #post: (message: FromTicker) => void;
  readonly #demoInputs: () => Input[];
  readonly #upkeep: Upkeep;
  readonly #stopping = new AbortController();
  /** In order of arrival. The main thread bounds it. */
  readonly #waiting: (Batch | Advance)[] = [];
  #wake = () => {};

  constructor(
    engine: Engine,
    settings: TickerSetup["settings"],
    demoInputs: () => Input[],
    post: (message: FromTicker) => void,
  ) {
    this.#engine = engine;
    this.#settings = settings;
    this.#demoInputs = demoInputs;
    this.#post = post;
    this.#upkeep = new Upkeep(engine.db, settings.retention);
  }

  /** Resolves once told to stop. */
  run(): Promise<void> {
    return this.#settings.clock === "manual" ? this.#tickOnRequest() : this.#tickOnTime();
  }

  receive(message: ToTicker): void {
    switch (message.kind) {
      case "commands":
      case "ticks":
        this.#waiting.push(message);
        break;
      case "retrySave":
        this.#retrySave(message.requestId, message.playerId);
        break;
      case "retryEnded":
        this.#engine.retryEnded(message.playerId, message.outcome, message.reason);
        break;
      case "fault":
        this.#engine.faults.arm(message.fault);
        break;
      case "checkpoint":
        this.#attempt("storing a checkpoint", () => saveCheckpoint(this.#engine.db, message.checkpoint));
        break;
      case "stop":
        this.#stopping.abort();
    }
    this.#wake();
  }

  get #stopped(): boolean {
    return this.#stopping.signal.aborted;
  }

  async #tickOnTime(): Promise<void> {
    const clock = new RealtimeClock();
    for (;;) {
      const latenessMs = await clock.nextTick(this.#stopping.signal);
      if (this.#stopped || !(await this.#tick(this.#takeBatches(), latenessMs))) return;
      this.#betweenTicks(clock.slackMs);
    }
  }

  async #tickOnRequest(): Promise<void> {
    while (!this.#stopped) {
      const request = this.#waiting.shift();
      if (!request) {
        await new Promise<void>((wake) => {
          this.#wake = wake;
        });
        continue;
      }
      for (let left = request.kind === "ticks" ? request.count : 1; left > 0; left--) {
        if (this.#stopped || !(await this.#tick(request.kind === "commands" ? [request] : [], 0))) return;
        this.#betweenTicks(0);
        await yieldToMessages();
      }
      if (request.kind === "ticks") this.#reply(request, { tick: this.#engine.world.tick });
    }
  }

  /** Whole requests up to the tick's limit, and always at least one. */
  #takeBatches(): Batch[] {
    const batches: Batch[] = [];
    let room = this.#settings.maxCommandsPerTick;
    for (const request of this.#waiting) {
      if (request.kind !== "commands" || (request.inputs.length > room && batches.length > 0)) break;
      batches.push(request);
      room -= request.inputs.length;
    }
    this.#waiting.splice(0, batches.length);
    return batches;
  }

  /** False if the worker was told to stop while the tick could not be committed. */
  async #tick(batches: Batch[], latenessMs: number): Promise<boolean> {
    const engine = this.#engine;
    const demo = this.#demoInputs();
    const inputs = demo.concat(...batches.map((batch) => batch.inputs));
    const stepped = engine.step(inputs, Date.now(), latenessMs);
    if (!(await this.#commit(stepped))) return false;
    if (stepped.output.newDeaths.length > 0 && engine.faults.take("crash_after_commit"))
      process.kill(process.pid, "SIGKILL");

    const { tick, counters } = engine.world;
    const answers = () => {
      const results = stepped.results.slice(demo.length);
      for (const batch of batches)
        this.#reply(batch, { tick, seq: counters.event, results: results.splice(0, batch.inputs.length) });
    };
    // A real clock answers as early as it can. A manual one answers last, so that its caller sees a finished tick.
    if (this.#settings.clock === "realtime") answers();
    const { timing, toRetry, failures, problem } = engine.finish(stepped);
    const counts = countTick(inputs, stepped);
    this.#post({
      kind: "ticked",
      report: {
        timing,
        counts,
        toRetry,
        saveFailures: failures,
        saveProblem: problem,
        unsavedPlayers: engine.unsavedPlayers,
      },
    });
    if (this.#settings.clock === "manual") answers();
    return true;
  }

  /** The world holds still meanwhile: no command runs and no timer fires. */
  async #commit(stepped: SteppedTick): Promise<boolean> {
    for (let waitMs = FIRST_COMMIT_RETRY_MS; ; waitMs = Math.min(waitMs * 2, TICK_MS)) {
      try {
        this.#engine.commit(stepped);
        this.#post({ kind: "committed" });
        return true;
      } catch (error) {
        this.#post({ kind: "commitFailed", tick: this.#engine.world.tick, problem: writeProblem(error) });
      }
      await pause(waitMs, this.#stopping.signal);
      if (this.#stopped) return false;
    }
  }

  #retrySave(requestId: number, playerId: string): void {
    try {
      this.#engine.retrySave(playerId);
      this.#reply({ requestId }, {});
    } catch (error) {
      this.#post({ kind: "failure", requestId, problem: writeProblem(error) });
    }
  }

  #betweenTicks(slackMs: number): void {
    this.#attempt("pruning and draining the WAL", () => this.#upkeep.afterTick(this.#engine.world.tick, slackMs));
  }

  /** Work that can wait for another time if the disk refuses it. */
  #attempt(task: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#post({ kind: "upkeepFailed", task, problem: writeProblem(error) });
    }
  }

  #reply({ requestId }: { requestId: number }, answer: object): void {
    this.#post({ kind: "reply", requestId, body: JSON.stringify(answer) });
  }
}
