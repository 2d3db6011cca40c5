// Kills the real worker at random moments, and checks after each kill what it had and had not answered.
import { setTimeout as sleep } from "node:timers/promises";
import {
  closingAfter,
  type Db,
  dataFiles,
  findAnswered,
  openWorldReader,
  readCatalog,
  readEvents,
  readState,
} from "@sexton/db";
import { admit, createWorld, type Result } from "@sexton/sim";
import { Dice } from "../../apps/worker/src/demo/dice.ts";
import { sexton, TestWorker } from "../harness/index.ts";
import { Finding, Tally } from "../soak/auditor/tally.ts";
import { Inspection } from "../soak/inspection.ts";
import { randomRules } from "../soak/play/catalogs.ts";
import { type RawCommand, randomCommand, randomMix } from "../soak/play/commands.ts";
import { Scene } from "../soak/play/scene.ts";
import { mustMatch } from "../soak/twin.ts";
import { has } from "../tools/programs.ts";
import { RedisServer } from "../tools/redis-server.ts";
import { tinyManifests } from "./rig.ts";

const POPULATION = 40;
const SENDERS = 3;
/** A world's file is checked at each start, so a young one restarts sooner. */
const KILLS_PER_WORLD = 25;

export interface KillPlan {
  seed: number;
  kills: number;
  onKill?: (done: number) => void;
}

/** Gives the counts of what happened. The seed fixes the kind of play, but the moments of the kills are the clock's. */
export async function killUnderLoad({ seed, kills, onKill }: KillPlan): Promise<Tally> {
  const seen = new Tally();
  const redis = has("redis-server") ? await RedisServer.start() : undefined;
  const dice = new Dice(seed);
  try {
    while (seen.get("kills") < kills) {
      const manifests = tinyManifests(randomRules(dice, POPULATION));
      const worker = await TestWorker.start({ manifests, redisUrl: redis?.url });
      const victim = new Victim(worker, dice, seen);
      try {
        for (let left = Math.min(KILLS_PER_WORLD, kills - seen.get("kills")); left > 0; left--) {
          await victim.killAndRecover();
          const done = seen.add("kills", 1);
          onKill?.(done);
        }
        await victim.closeBooks();
      } finally {
        await victim.stop();
      }
    }
    return seen;
  } catch (cause) {
    const rerun = `npm run soak -- --seed ${seed} --commands 0 --kills ${kills}`;
    throw new Error(`Seed ${seed}, after ${seen.get("kills")} kills: ${cause}\nTo try again: ${rerun}`, { cause });
  } finally {
    await redis?.stop();
  }
}

interface Request {
  commands: (RawCommand & { id: string })[];
  /** Missing if the kill came first. */
  results?: Result[];
}

class Victim {
  readonly #worker: TestWorker;
  readonly #dice: Dice;
  readonly #seen: Tally;
  readonly #mix;
  readonly #inspection: Inspection;
  #idsIssued = 0;

  constructor(worker: TestWorker, dice: Dice, seen: Tally) {
    this.#worker = worker;
    this.#dice = dice;
    this.#seen = seen;
    // A move leaves nothing in the ledger to check.
    this.#mix = randomMix(dice).filter((type) => type !== "player.move");
    this.#inspection = new Inspection(dataFiles(worker.dataDir).world);
  }

  async killAndRecover(): Promise<void> {
    const requests = await this.#loadUntilKilled();
    if (this.#dice.chance(0.1)) await this.#killWhileStarting();
    await this.#worker.launch();

    this.#read((db) => {
      for (const request of requests) this.#checkStored(db, request);
    });
    for (const { commands, results } of requests) {
      // As a game would, it sends again what it never had an answer to.
      const answers = results ?? (await this.#worker.batch(commands)).results;
      for (const [index, result] of answers.entries())
        this.#inspection.noteAnswer(admit(commands[index], "staff"), result);
      this.#seen.add("commands", commands.length);
    }
    this.#read((db) => this.#inspection.audit(db));
  }

  async closeBooks(): Promise<void> {
    this.#read((db) => {
      this.#inspection.noteEvents(
        (readEvents(db, 0, Number.POSITIVE_INFINITY) ?? []).map(({ json }) => JSON.parse(json)),
      );
      this.#seen.add("deaths", this.#inspection.closeBooks(db).deaths);
    });
    for (const check of ["verify", "replay"]) {
      const { status, stderr } = await sexton([check, "--data", this.#worker.dataDir]);
      if (status !== 0) throw new Finding(`sexton ${check} objects: ${stderr}`);
    }
  }

  async stop(): Promise<void> {
    this.#inspection.close();
    await this.#worker.stop();
  }

  #read<T>(use: (db: Db) => T): T {
    return closingAfter(openWorldReader(this.#worker.dataDir), use);
  }

  /** Requests overlap, so the manual clock ticks without a pause and a kill usually lands inside a tick. */
  async #loadUntilKilled(): Promise<Request[]> {
    const worker = this.#worker;
    const world = this.#read((db) => createWorld(readCatalog(db), readState(db)));
    const scene = new Scene(this.#dice, world, POPULATION);
    const requests: Request[] = [];
    let killed = false;

    const send = async () => {
      const request: Request = { commands: this.#randomCommands(scene) };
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
    await Promise.all([kill(), ...Array.from({ length: SENDERS }, keepSending)]);
    return requests;
  }

  /** Only valid ones, since the id of a command that was never admitted is not remembered. */
  #randomCommands(scene: Scene): Request["commands"] {
    return Array.from({ length: this.#dice.between(5, 60) }, () => ({
      ...randomCommand(scene, this.#mix),
      id: `command-${++this.#idsIssued}`,
    })).filter((command) => admit(command, "staff").type !== "rejected");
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
