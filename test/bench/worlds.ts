// Data folders for the benchmarks, made by playing the real engine with no clock.

import type { Command } from "@sexton/protocol";
import { type Catalog, msToTicks, TICK_MS, validateCommand } from "@sexton/sim";
import { writeTogether } from "@sexton/sqlite";
import { Engine } from "@sexton/worker";
import { scratchDir } from "../harness/index.ts";
import { type Game, GEAR, SUPPLIES, writeManifests } from "./game.ts";
import { progress } from "./report.ts";
import { rulesFor, Workload, warmUpTicks } from "./workload.ts";

export const DAY_MS = 24 * 60 * 60 * 1000;

export const FULL_WORLD = 2000;

export interface BenchWorld {
  game: Game;
  dataDir: string;
  manifests: string;
  catalog: Catalog;
  players: number;
}

export const validated = (commands: Command[]) => commands.map((command) => validateCommand(command, "staff"));

interface Start {
  dataDir?: string;
  /** How long ago the warm-up was played, by the clock and in ticks. */
  ageMs?: number;
  /** Quiet ticks to run first. */
  skipTicks?: number;
}

/** A world with its players online and its ground full. */
export function warmWorld(
  game: Game,
  players: number,
  { dataDir = scratchDir(), ageMs = 0, skipTicks = 0 }: Start = {},
): BenchWorld {
  const { dir, catalog } = writeManifests(rulesFor(players), game);
  const ticks = warmUpTicks(players);
  let timeMs = Date.now() - ageMs - (skipTicks + ticks + 1) * TICK_MS;
  const engine = new Engine({ dataDir, catalog, seed: 1, timeMs });
  const workload = new Workload(game, players);
  const play = (commands: Command[]) => {
    timeMs += TICK_MS;
    workload.learn(commands, engine.tick(validated(commands), timeMs).results);
  };
  writeTogether(engine.db, () => {
    for (let tick = 0; tick < skipTicks; tick++) play([]);
    play(workload.setUp());
    for (let tick = 0; tick < ticks; tick++) play(workload.nextTick());
  });
  engine.close();
  if (ageMs > 0) {
    // Pruning stops at a checkpoint, which a start takes, and spares whatever is young in ticks.
    const restarted = new Engine({ dataDir, catalog, timeMs });
    restarted.db.$client.prepare("update world set tick = tick + ?").run(msToTicks(ageMs));
    restarted.close();
  }
  return { game, dataDir, manifests: dir, catalog, players };
}

const VETERANS = 100_000;
const VISITS_EACH = 2;
const VISITORS_PER_TICK = 250;

/** 100,000 players who have each come, traded, died and gone twice in the last 20 days: 5 million ledger entries. */
export function playLongHistory(game: Game, dataDir: string): void {
  const workload = new Workload(game, VETERANS);
  const { catalog } = writeManifests(
    {
      groundDespawnTicks: 4,
      lootProtectionTicks: 2,
      gravestoneTicks: 4,
      deathAnimationTicks: 0,
    },
    game,
  );
  const ticks = (VETERANS * VISITS_EACH) / VISITORS_PER_TICK;
  const timeOf = (tick: number) => Math.round(Date.now() - DAY_MS - (19 * DAY_MS * (ticks - tick)) / ticks);
  const engine = new Engine({ dataDir, catalog, seed: 1, timeMs: timeOf(0) });
  let present: string[] = [];
  for (let tick = 0; tick < ticks; tick++) {
    if (tick % 200 === 0) progress(`making the old world: ${Math.round((100 * tick) / ticks)}%`);
    const leaving = present.map((playerId): Command => ({ type: "player.leave", playerId }));
    // A stride that is coprime to the number of players spreads each tick's visitors over all of them.
    const visitors = Array.from(
      { length: VISITORS_PER_TICK },
      (_, i) => ((tick * VISITORS_PER_TICK + i) * 7919) % VETERANS,
    );
    engine.tick(validated([...leaving, ...visitors.flatMap((index) => visit(workload, index))]), timeOf(tick));
    present = visitors.map(game.playerId);
  }
  engine.tick(validated([{ type: "world.disconnectAll" }]), timeOf(ticks));
  engine.close();
}

function visit(workload: Workload, index: number): Command[] {
  const id = workload.playerIds[index] ?? "";
  const [gear = [], supplies = []] = [GEAR.slice(0, 4), SUPPLIES].map((kinds) =>
    kinds.map((kind) => workload.variant(kind)),
  );
  const position = { x: (index % 2000) - 1000, y: 0, z: Math.floor(index / 2000) };
  const exchange = (side: "from" | "to", itemIds: string[]): Command => ({
    type: "item.exchange",
    reason: "bank",
    moves: itemIds.map((itemId) => ({ [side]: id, itemId, quantity: 1 })),
  });
  return [
    { type: "player.join", playerId: id, name: `Player ${index}`, position },
    exchange("to", [...gear, ...supplies]),
    exchange("from", supplies),
    { type: "player.kill", playerId: id, killedBy: "Goblin" },
  ];
}
