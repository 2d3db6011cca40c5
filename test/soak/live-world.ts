// A real worker, with a game that plays it at random and an auditor that keeps its books.

import { openWorldReader, readCatalog, readEvents, readState } from "@sexton/db";
import type { CommandType, Result } from "@sexton/protocol";
import { createWorld, validateCommand } from "@sexton/sim";
import { closingAfter, type Db, dataFiles } from "@sexton/sqlite";
import type { Dice } from "../../apps/worker/src/demo/dice.ts";
import { sexton, type TestWorker } from "../harness/index.ts";
import { Finding, type Tally } from "./auditor/tally.ts";
import { Inspection } from "./inspection.ts";
import { type RawCommand, randomCommand, randomMix } from "./play/commands.ts";
import { Neighbour } from "./play/neighbour.ts";
import { Scene } from "./play/scene.ts";

export const POPULATION = 40;

export type NamedCommand = RawCommand & { id: string };

let idsIssued = 0;
export const newId = () => `command-${++idsIssued}`;

export class LiveWorld {
  readonly worker: TestWorker;
  readonly #dice: Dice;
  readonly #seen: Tally;
  readonly #mix: CommandType[];
  readonly #inspection: Inspection;
  readonly #neighbour: Neighbour;

  /** The worker must have been launched. */
  constructor(worker: TestWorker, dice: Dice, seen: Tally) {
    this.worker = worker;
    this.#dice = dice;
    this.#seen = seen;
    // A move leaves nothing in the ledger to check.
    this.#mix = randomMix(dice).filter((type) => type !== "player.move");
    this.#inspection = new Inspection(dataFiles(worker.dataDir).world);
    this.#neighbour = new Neighbour(dice, this.read(readCatalog));
    this.noteManifests(0);
  }

  read<T>(use: (db: Db) => T): T {
    return closingAfter(openWorldReader(this.worker.dataDir), use);
  }

  scene(): Scene {
    const world = this.read((db) => createWorld(readCatalog(db), readState(db)));
    return new Scene(this.#dice, world, POPULATION, { neighbour: this.#neighbour });
  }

  /** Only valid ones, since the id of a command that was never admitted is not remembered. */
  randomCommands(scene = this.scene()): NamedCommand[] {
    return Array.from({ length: this.#dice.between(5, 60) }, () => ({
      ...randomCommand(scene, this.#mix),
      id: newId(),
    })).filter((command) => validateCommand(command, "staff").type !== "rejected");
  }

  /** Runs commands that have not run before, in one tick. */
  async play(commands: RawCommand[] = this.randomCommands()): Promise<Result[]> {
    const { results } = await this.worker.batch(commands);
    this.note(commands, results);
    return results;
  }

  /** Call once for each command that ran, however often it was sent. */
  note(commands: readonly unknown[], results: readonly Result[]): void {
    for (const [index, result] of results.entries()) {
      const input = validateCommand(commands[index], "staff");
      this.#inspection.noteAnswer(input, result);
      if (input.type !== "rejected") this.#neighbour.hear(input, result);
    }
    this.#seen.add("commands", commands.length);
  }

  /** Call when the world runs on other manifests, with the first tick that does, and whether a reload brought them. */
  noteManifests(fromTick: number, reloaded = false): void {
    this.read((db) => this.#inspection.noteManifests(db, fromTick));
    if (reloaded) this.#inspection.noteReload();
  }

  audit(): void {
    this.read((db) => this.#inspection.audit(db));
  }

  async closeBooks(): Promise<void> {
    this.read((db) => {
      const events = readEvents(db, 0, Number.POSITIVE_INFINITY) ?? [];
      this.#inspection.noteEvents(events.map(({ json }) => JSON.parse(json)));
      this.#seen.add("deaths", this.#inspection.closeBooks(db).deaths);
    });
    await this.verifyAndReplay();
  }

  async verifyAndReplay(): Promise<void> {
    for (const check of ["verify", "replay"]) await mustRun([check, "--data", this.worker.dataDir]);
  }

  async stop(): Promise<void> {
    this.#inspection.close();
    await this.worker.stop();
  }
}

export async function mustRun(args: string[]): Promise<void> {
  const { status, stdout, stderr } = await sexton(args);
  if (status !== 0) throw new Finding(`sexton ${args[0]} objects: ${stdout}${stderr}`);
}
