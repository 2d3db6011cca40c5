// Kills the real worker at random moments, and checks after each kill what it had and had not answered.
import { setTimeout as sleep } from "node:timers/promises";
import { findAnswered } from "@sexton/db";
import type { Result } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import type { Dice } from "../../apps/worker/src/demo/dice.ts";
import type { TestWorker } from "../harness/index.ts";
import { Finding, Tally } from "../soak/auditor/tally.ts";
import { type LiveWorld, type NamedCommand, POPULATION } from "../soak/live-world.ts";
import { randomRules } from "../soak/play/catalogs.ts";
import { runSeeded } from "../soak/trials/trial.ts";
import { mustMatch } from "../soak/twin.ts";
import { tinyManifests } from "./rig.ts";

const SENDERS = 3;
/** A world's file is checked at each start, so a young one restarts sooner. */
const KILLS_PER_WORLD = 25;

export interface KillPlan {
  seed: number;
  kills: number;
  /** Asked after each kill. False ends the run early. */
  goOn?: (done: number) => boolean;
}

/** Gives the counts of what happened. The seed fixes the kind of play, but the moments of the kills are the clock's. */
export async function killUnderLoad({ seed, kills, goOn = () => true }: KillPlan): Promise<Tally> {
  const seen = new Tally();
  try {
    await runSeeded(seed, seen, async ({ dice, start }) => {
      for (let more = kills > 0; more; ) {
        const world = await start({ manifests: tinyManifests(randomRules(dice, POPULATION)) });
        const victim = new Victim(world, dice, seen);
        for (let left = KILLS_PER_WORLD; left > 0 && more; left--) {
          await victim.killAndRecover();
          const done = seen.add("kills", 1);
          more = goOn(done) && done < kills;
        }
        await world.closeBooks();
        await world.stop();
      }
    });
    return seen;
  } catch (cause) {
    const rerun = `npm run soak -- --seed ${seed} --only kills --kills ${kills}`;
    throw new Error(`Seed ${seed}, after ${seen.get("kills")} kills: ${cause}\nTo try again: ${rerun}`, { cause });
  }
}

interface Request {
  commands: NamedCommand[];
  /** Missing if the kill came first. */
  results?: Result[];
}

class Victim {
  readonly #world: LiveWorld;
  readonly #worker: TestWorker;
  readonly #dice: Dice;
  readonly #seen: Tally;

  constructor(world: LiveWorld, dice: Dice, seen: Tally) {
    this.#world = world;
    this.#worker = world.worker;
    this.#dice = dice;
    this.#seen = seen;
  }

  async killAndRecover(): Promise<void> {
    const requests = await this.#loadUntilKilled();
    if (this.#dice.chance(0.1)) await this.#killWhileStarting();
    await this.#worker.launch();

    this.#world.read((db) => {
      for (const request of requests) this.#checkStored(db, request);
    });
    for (const { commands, results } of requests) {
      // As a game would, it sends again what it never had an answer to.
      this.#world.note(commands, results ?? (await this.#worker.batch(commands)).results);
    }
    this.#world.audit();
  }

  /** Requests overlap, so the manual clock ticks without a pause and a kill usually lands inside a tick. */
  async #loadUntilKilled(): Promise<Request[]> {
    const worker = this.#worker;
    const scene = this.#world.scene();
    const requests: Request[] = [];
    let killed = false;

    const send = async () => {
      const request: Request = { commands: this.#world.randomCommands(scene) };
      requests.push(request);
      request.results = (await worker.batch(request.commands)).results;
    };
    const keepSending = async () => {
      try {
        while (!killed) await send();
      } catch (error) {
        if (!killed) throw error;
      }
    };
    const kill = async () => {
      // Measured in round trips, so that a slow machine's kills land among as many ticks as a fast one's.
      const startedAtMs = performance.now();
      for (let trips = this.#dice.between(1, 2); trips > 0; trips--) await send();
      await sleep(this.#dice.fraction() * (performance.now() - startedAtMs));
      killed = true;
      await worker.stop("SIGKILL");
    };

    await worker.request("POST", "/v1/faults", { fault: "death_save", count: this.#dice.between(0, 3) });
    await worker.request("POST", "/v1/faults", { fault: "broken_command", count: this.#dice.between(0, 1) });
    await Promise.all([kill(), ...Array.from({ length: SENDERS }, keepSending)]);
    return requests;
  }

  async #killWhileStarting(): Promise<void> {
    const starting = this.#worker.launch().catch(() => {});
    await Promise.race([starting, sleep(this.#dice.between(200, 1500))]);
    await this.#worker.stop("SIGKILL");
    await starting;
    this.#seen.add("further kills during a start", 1);
  }

  #checkStored(db: Db, { commands, results }: Request): void {
    const ids = commands.map(({ id }) => id);
    const stored = findAnswered(db, ids);
    if (results) {
      const storedResults = ids.map((id) => stored.get(id)?.result);
      mustMatch("An answered request is not stored as it was answered", results, storedResults);
    } else if (stored.size !== 0 && stored.size !== ids.length) {
      throw new Finding(`Only ${stored.size} of an unanswered request's ${ids.length} commands are stored`);
    }
    const unanswered = stored.size > 0 ? "unanswered, and whole" : "unanswered, and absent";
    this.#seen.add(`requests ${results ? "answered" : unanswered}`, 1);
  }
}
