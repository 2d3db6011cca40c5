// Data folders for the benchmarks, made by playing the real engine with no clock.
import { writeTogether } from "@sexton/db";
import { admit, type Catalog, type Command, TICK_MS } from "@sexton/sim";
import { Engine } from "@sexton/worker";
import { scratchDir } from "../harness/index.ts";
import { GEAR, SUPPLIES, writeManifests } from "./game.ts";
import { progress } from "./report.ts";
import { playerId, rulesFor, Workload, warmUpTicks } from "./workload.ts";

export const DAY_MS = 24 * 60 * 60 * 1000;

export interface BenchWorld {
  dataDir: string;
  manifests: string;
  catalog: Catalog;
  players: number;
}

export const admitted = (commands: Command[]) => commands.map((command) => admit(command, "staff"));

interface Start {
  dataDir?: string;
  /** How long ago the warm-up was played. */
  ageMs?: number;
  /** Quiet ticks to run first. */
  skipTicks?: number;
}

/** A world with its players online and its ground full. */
export function warmWorld(
  players: number,
  { dataDir = scratchDir(), ageMs = 0, skipTicks = 0 }: Start = {},
): BenchWorld {
  const { dir, catalog } = writeManifests(rulesFor(players));
  const ticks = warmUpTicks(players);
  let timeMs = Date.now() - ageMs - (skipTicks + ticks + 1) * TICK_MS;
  const engine = new Engine({ dataDir, catalog, seed: 1, timeMs });
  const workload = new Workload(players);
  const play = (commands: Command[]) => {
    timeMs += TICK_MS;
    workload.learn(commands, engine.tick(admitted(commands), timeMs).results);
  };
  writeTogether(engine.db, () => {
    for (let tick = 0; tick < skipTicks; tick++) play([]);
    play(workload.setUp());
    for (let tick = 0; tick < ticks; tick++) play(workload.nextTick());
  });
  engine.close();
  // Pruning stops at a checkpoint, so an old world needs one after its history.
  if (ageMs > 0) new Engine({ dataDir, catalog, timeMs }).close();
  return { dataDir, manifests: dir, catalog, players };
}

const VETERANS = 100_000;
const VISITS_EACH = 2;
const VISITORS_PER_TICK = 250;

/** 100,000 players who have each come, traded, died and gone twice in the last 20 days: 5 million ledger entries. */
export function oldWorld(): string {
  const dataDir = scratchDir();
  const { catalog } = writeManifests({
    groundDespawnTicks: 4,
    lootProtectionTicks: 2,
    gravestoneTicks: 4,
    deathAnimationTicks: 0,
  });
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
    engine.tick(admitted([...leaving, ...visitors.flatMap(visit)]), timeOf(tick));
    present = visitors.map(playerId);
  }
  engine.tick(admitted([{ type: "world.disconnectAll" }]), timeOf(ticks));
  engine.close();
  return dataDir;
}

function visit(index: number): Command[] {
  const id = playerId(index);
  const position = { x: (index % 2000) - 1000, y: 0, z: Math.floor(index / 2000) };
  const exchange = (side: "from" | "to", itemIds: string[]): Command => ({
    type: "item.exchange",
    reason: "bank",
    moves: itemIds.map((itemId) => ({ [side]: id, itemId, quantity: 1 })),
  });
  return [
    { type: "player.join", playerId: id, name: `Player ${index}`, position },
    exchange("to", [...GEAR.slice(0, 4), ...SUPPLIES]),
    exchange("from", SUPPLIES),
    { type: "player.kill", playerId: id, killedBy: "Goblin" },
  ];
}
