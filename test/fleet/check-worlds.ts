// A fleet in this process: the real rules, files, readers and restores, with no network in between.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type SextonClient, SextonError } from "@sexton/client";
import { restoreBackup, writeBackup } from "@sexton/db";
import type { FleetWorld } from "@sexton/fleet";
import type { Command, Result } from "@sexton/protocol";
import { createReader, WorldFile, type WorldReader } from "@sexton/reader";
import { scratchDir } from "../harness/command.ts";
import { TestEngine } from "../harness/engine.ts";

export class LocalWorld implements FleetWorld {
  readonly id: string;
  readonly reader: WorldReader;
  readonly worker: SextonClient;
  engine: TestEngine;
  isDown = false;
  /** Runs as a staff command is about to arrive. */
  beforeCommand: (command: Command) => void = () => {};
  readonly #file: WorldFile;
  #nextTick: { commands: Command[]; results: Promise<Result[]> } | undefined;

  constructor(id: string) {
    this.id = id;
    this.engine = new TestEngine({ worldId: id });
    this.#file = new WorldFile(this.engine.dataDir);
    this.reader = createReader(this.#file);
    const worker = { status: async () => this.#requireUp(), send: (command: Command) => this.#send(command) };
    this.worker = worker as unknown as SextonClient;
  }

  /** Throws unless each succeeds. Gives the last result. */
  ok(...commands: Command[]): Result | undefined {
    const results = this.engine.send(...commands);
    const refusal = results.find(({ ok }) => !ok);
    if (refusal) throw new Error(`${this.id} refused: ${JSON.stringify(refusal)}`);
    return results.at(-1);
  }

  /** Gives the transfer. */
  leave(playerId: string, toWorld: string): string {
    this.engine.send({ type: "player.leave", playerId });
    return (this.ok({ type: "player.transferOut", playerId, toWorld }) as { transfer: string }).transfer;
  }

  /** Gives the transfer. */
  hop(playerId: string, to: LocalWorld): string {
    const transfer = this.leave(playerId, to.id);
    to.ok({ type: "player.transferIn", transfer });
    return transfer;
  }

  /** Gives a function that loses the disk and restores this backup. */
  backUp(): () => void {
    const [{ dataDir }, file] = [this.engine, join(scratchDir(), "backup")];
    writeBackup(dataDir, file);
    return () => {
      this.engine.close();
      rmSync(dataDir, { recursive: true });
      restoreBackup(file, dataDir);
      this.engine = new TestEngine({ dataDir });
    };
  }

  /** Undefined unless the player lives here. */
  async holdingsOf(playerId: string): Promise<Record<string, number> | undefined> {
    const [standing] = await this.reader.hops.standing({ playerIds: [playerId] });
    if (!standing?.player || standing.player.awayTo) return undefined;
    const held: Record<string, number> = {};
    for (const { itemId, quantity } of await this.reader.restores.holdings({ playerId })) {
      held[itemId] = (held[itemId] ?? 0) + quantity;
    }
    return held;
  }

  close(): void {
    this.#file.close();
    this.engine.close();
  }

  #requireUp(): void {
    if (this.isDown) throw new SextonError("unreachable", "Can't reach the worker");
  }

  async #send(command: Command): Promise<Result | undefined> {
    this.beforeCommand(command);
    this.#requireUp();
    const commands = this.#nextTick?.commands ?? [];
    this.#nextTick ??= {
      commands,
      results: setImmediate().then(() => {
        this.#nextTick = undefined;
        return this.engine.send(...commands);
      }),
    };
    const index = commands.push(command) - 1;
    return (await this.#nextTick.results)[index];
  }
}

/** What the player holds in each world that they live in. */
export async function copiesOf(worlds: readonly LocalWorld[], playerId: string) {
  const copies = await Promise.all(worlds.map(async (world) => [world.id, await world.holdingsOf(playerId)] as const));
  return Object.fromEntries(copies.filter(([, held]) => held));
}
