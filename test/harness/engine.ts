// The real simulation on real SQLite, in this process.

import type { Command, Position, Result } from "@sexton/protocol";
import { validateCommand } from "@sexton/sim";
import { itemsOf, LOADOUT, type Tally, TOWN, tinyCatalog } from "@sexton/sim/testing";
import { Engine } from "@sexton/worker";
import { scratchDir } from "./command.ts";

type Options = Partial<ConstructorParameters<typeof Engine>[0]>;

/** The horizon at which `pruneStep` removes all that it ever may. */
export const PRUNE_ALL = {
  logBeforeMs: Infinity,
  logThroughTick: Infinity,
  ledgerBeforeMs: Infinity,
  ledgerThroughTick: Infinity,
};

export class TestEngine extends Engine {
  readonly dataDir: string;

  constructor({ dataDir = scratchDir(), ...options }: Options = {}) {
    super({ dataDir, catalog: tinyCatalog(), seed: 1, ...options });
    this.dataDir = dataDir;
  }

  play(commands: Command[], timeMs?: number) {
    return this.tick(
      commands.map((command) => validateCommand(command, "staff")),
      timeMs,
    );
  }

  send(...commands: Command[]): Result[] {
    return this.play(commands).results;
  }

  advance(ticks: number, timeMs?: number): void {
    for (let tick = 0; tick < ticks; tick++) this.tick([], timeMs);
  }

  restart(options: Options = {}): TestEngine {
    this.close();
    return new TestEngine({ dataDir: this.dataDir, ...options });
  }

  /** Stops in the middle of a tick, so that nothing is saved on the way out. */
  crash(options: Options = {}): TestEngine {
    this.step([]);
    return this.restart(options);
  }
}

export function joinWith(playerId: string, items: Tally = LOADOUT, position: Position = TOWN): Command[] {
  return [
    { type: "player.join", playerId, position },
    ...itemsOf(items).map((item): Command => ({ type: "item.grant", playerId, ...item })),
  ];
}
