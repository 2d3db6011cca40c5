import { setImmediate as yieldToMessages } from "node:timers/promises";
import { inspect } from "node:util";
import { saveCheckpoint, saveRecountPosition } from "@sexton/db";
import { saveHours, saveItemCounts } from "@sexton/db/economy";
import { changeKey, type KeyUse, saveKeyUses } from "@sexton/db/keys";
import { type Input, isBroken, TICK_MS } from "@sexton/sim";
import { DamagedBlock } from "@sexton/sqlite";
import type { Engine, SteppedTick } from "../engine/engine.ts";
import { writeProblem } from "../engine/problems.ts";
import { countTick } from "../metrics/tick-counts.ts";
import { pause, QUIET_MS, RealtimeClock } from "./clock.ts";
import type { FromTicker, TickerSetup, ToTicker } from "./protocol.ts";
import { Upkeep } from "./upkeep.ts";
import { type Waiter, Waiting } from "./waiting.ts";

const FIRST_COMMIT_RETRY_MS = 50;

const inputsOf = (request: Waiter) => (request.kind === "commands" ? request.inputs : []);

/** Drives an engine: decides when it ticks and with which requests, and answers them once the tick is durable. */
export class Ticker {
  readonly #engine: Engine;
  readonly #settings: TickerSetup["settings"];
  readonly #post: (message: FromTicker) => void;
  readonly #demoInputs: () => Input[];
  readonly #upkeep: Upkeep;
  readonly #stopping = new AbortController();
  readonly #waiting: Waiting;
  /** They wait for the end of a tick, so that none is held up. */
  #keyUses: KeyUse[] = [];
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
    this.#waiting = new Waiting(settings.maxCommandsPerTick);
    this.#upkeep = new Upkeep(engine.db, settings.retention);
  }

  /** Resolves once told to stop. */
  async run(): Promise<void> {
    await this.#tickByClock();
    this.#saveKeyUses();
  }

  #tickByClock(): Promise<void> {
    switch (this.#settings.clock) {
      case "realtime":
        return this.#tickOnTime();
      case "manual":
        return this.#tickOnRequest();
      case "game":
        return this.#tickWithGame();
    }
  }

  receive(message: ToTicker): void {
    switch (message.kind) {
      case "commands":
      case "ticks":
      case "reload":
        this.#waiting.add(message, performance.now());
        break;
      case "endTickEarly":
        this.#waiting.endTickEarly();
        break;
      case "retrySave":
        this.#answer(message, () => this.#engine.retrySave(message.playerId));
        break;
      case "changeKey":
        this.#saveKeyUses();
        this.#answer(message, () => changeKey(this.#engine.db, message.verb, message.change));
        this.#post({ kind: "keysChanged" });
        break;
      case "keyUse":
        this.#keyUses.push(message.use);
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
      case "recountPosition":
        this.#attempt("storing the recount's position", () => saveRecountPosition(this.#engine.db, message.position));
        break;
      case "economyHours":
        this.#attempt("storing the economy's hours", () => saveHours(this.#engine.db, message.update));
        break;
      case "itemCounts":
        this.#attempt("storing the counts of items", () => saveItemCounts(this.#engine.db, message.update));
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
      if (this.#stopped || !(await this.#tick(this.#waiting.takeWhatFits(), latenessMs))) return;
      this.#betweenTicks(clock.slackMs);
    }
  }

  async #tickOnRequest(): Promise<void> {
    while (!this.#stopped) {
      const request = this.#waiting.takeFirst();
      if (!request) {
        await this.#nextMessage();
        continue;
      }
      for (let left = request.kind === "ticks" ? request.count : 1; left > 0; left--) {
        if (this.#stopped || !(await this.#tick(request.kind === "ticks" ? [] : [request], 0))) return;
        this.#betweenTicks(0);
        await yieldToMessages();
      }
      if (request.kind === "ticks") this.#reply(request, { tick: this.#engine.world.tick });
    }
  }

  /** The next tick may be asked for at any moment, so chores are done a step at a time. */
  async #tickWithGame(): Promise<void> {
    let saveAt = performance.now() + QUIET_MS;
    while (!this.#stopped) {
      const requests = this.#waiting.takeDue(performance.now());
      if (requests.length > 0) {
        if (!(await this.#tick(requests, 0))) return;
        this.#betweenTicks(0);
        saveAt = performance.now() + QUIET_MS;
      } else if (performance.now() >= saveAt) {
        this.#saveInSilence();
        saveAt = performance.now() + QUIET_MS;
      } else if (this.#upkeep.hasMoreToPrune) {
        this.#attempt("pruning", () => this.#upkeep.prune(this.#engine.world.tick, 0));
      } else await this.#nextMessage(Math.min(saveAt, this.#waiting.staffDueAt));
      await yieldToMessages();
    }
  }

  async #nextMessage(until?: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((wake) => {
      this.#wake = wake;
      if (until !== undefined) timer = setTimeout(wake, Math.max(1, Math.ceil(until - performance.now())));
    });
    clearTimeout(timer);
  }

  /** False if the worker was told to stop while the tick could not be committed. */
  async #tick(requests: Waiter[], latenessMs: number): Promise<boolean> {
    const engine = this.#engine;
    const reload = requests.find((request) => request.kind === "reload");
    if (reload) engine.reloadNext(reload.audit, reload.catalogJson && JSON.parse(reload.catalogJson));
    const demo = this.#demoInputs();
    const inputs = demo.concat(requests.flatMap(inputsOf));
    const stepped = engine.step(inputs, Date.now(), latenessMs);
    if (!(await this.#commit(stepped))) return false;
    if (stepped.output.newDeaths.length > 0 && engine.faults.take("crash_after_commit"))
      process.kill(process.pid, "SIGKILL");

    const { tick, counters } = engine.world;
    const answers = () => {
      let from = demo.length;
      for (const request of requests) {
        const results = stepped.results.slice(from, from + inputsOf(request).length);
        this.#reply(request, { tick, seq: counters.event, results });
        from += results.length;
      }
    };
    // A manual clock answers last, so that its caller sees a finished tick. The others answer as early as they can.
    if (this.#settings.clock !== "manual") answers();
    const { timing, toRetry, failures, problem } = engine.finish(stepped);
    const counts = countTick(inputs, stepped, engine.world.catalog);
    this.#post({
      kind: "ticked",
      report: {
        timing,
        counts,
        toRetry,
        saveFailures: failures,
        saveProblem: problem,
        unsavedPlayers: engine.unsavedPlayers,
        brokenCommands: stepped.input.commands.filter(isBroken).length,
        bug: stepped.bugs.length > 0 ? inspect(stepped.bugs[0]) : undefined,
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

  /** For a write that needs no tick. */
  #answer({ requestId }: { requestId: number }, write: () => unknown): void {
    try {
      this.#reply({ requestId }, write() ?? {});
    } catch (error) {
      this.#post({ kind: "failure", requestId, problem: writeProblem(error) });
    }
  }

  #saveKeyUses(): void {
    if (this.#keyUses.length === 0) return;
    this.#attempt("storing what keys have done", () => {
      saveKeyUses(this.#engine.db, this.#keyUses);
      this.#keyUses = [];
    });
  }

  #saveInSilence(): void {
    this.#saveKeyUses();
    this.#attempt("saving while the game is silent", () => this.#engine.saveEverything());
    this.#post({ kind: "savedInSilence", unsavedPlayers: this.#engine.unsavedPlayers });
  }

  #betweenTicks(slackMs: number): void {
    this.#saveKeyUses();
    this.#attempt("pruning and draining the WAL", () => this.#upkeep.afterTick(this.#engine.world.tick, slackMs));
  }

  /** Work that can wait for another time if the disk refuses it. */
  #attempt(task: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      const problem = error instanceof DamagedBlock ? `${error.message}. Run \`sexton verify\`` : writeProblem(error);
      this.#post({ kind: "upkeepFailed", task, problem });
    }
  }

  #reply({ requestId }: { requestId: number }, answer: object): void {
    this.#post({ kind: "reply", requestId, body: JSON.stringify(answer) });
  }
}
