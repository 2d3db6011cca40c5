// The simulation alone, against scan. The two take turns, so that whatever disturbs one disturbs the other.
import type { Command } from "@sexton/protocol";
import { createWorld, DEFAULT_RULES, emptyState, type Input, step } from "@sexton/sim";
import { writeManifests } from "./game.ts";
import { describe, figure, report, spreadOf, timeMs } from "./report.ts";
import { ScanningWorld } from "./scan.ts";
import { validated } from "./worlds.ts";

const CAP = DEFAULT_RULES.maxGroundItems;
const DEPLETED = 100_000;
const ARRIVING = 327;
const FOR_EVER = 10_000_000;
const WARM_UP_TICKS = 20_000;
const MEASURED_TICKS = 1000;

export const tileFor = (i: number) => ({ x: i % 2000, y: 0, z: Math.floor(i / 2000) % 2000 });

/** Both worlds, with a bare ground. */
function bothWorlds(depleted: number) {
  const world = createWorld(writeManifests().catalog, emptyState(1));
  const tick = (commands: Input[]) =>
    step(world, { timeMs: 0, commands, recalled: { players: [], deaths: [] }, notices: [] });
  const scan = new ScanningWorld();
  const commands: Command[] = [{ type: "player.join", playerId: "miner" }];
  for (let i = 0; i < depleted; i++) {
    const nodeId = `rock-${i}`;
    commands.push(
      { type: "resource.place", nodeId, resourceId: "slow_rock", position: tileFor(i) },
      { type: "resource.gather", playerId: "miner", nodeId },
    );
    scan.resources.set(nodeId, { depletedAtTick: 0, respawnTicks: FOR_EVER });
  }
  tick(validated(commands));
  return { world, tick, scan };
}

function compare(measure: string, samples: { ours: number; scan: number }[], timesFaster: number): void {
  const [ours, scan] = [spreadOf(samples.map((sample) => sample.ours)), spreadOf(samples.map((sample) => sample.scan))];
  const ratio = scan.median / ours.median;
  report(measure, `${describe(ours)}; scan ${describe(scan)}; ${figure(ratio)}× as fast`, {
    target: `${timesFaster}×`,
    met: ratio >= timesFaster,
  });
}

function quietTick(): void {
  const { world, tick, scan } = bothWorlds(DEPLETED);
  const tiles = Array.from({ length: CAP }, (_, i) => tileFor(i));
  tick(
    validated(
      tiles.map((position) => ({
        type: "ground.spawn",
        itemId: "bones",
        quantity: 1,
        position,
        despawnTicks: FOR_EVER,
      })),
    ),
  );
  for (const position of tiles) scan.spawn("bones", position, FOR_EVER);
  // Scan's long loops are compiled within its first tick. Ours are short, and take this many.
  for (let warming = 0; warming < WARM_UP_TICKS; warming++) tick([]);
  const samples = Array.from({ length: MEASURED_TICKS }, () => ({
    ours: timeMs(() => tick([])),
    scan: timeMs(() => scan.tick()),
  }));
  compare(
    `Quiet tick, ${world.groundStacks.size} ground items and ${world.nodes.size} depleted resources`,
    samples,
    100,
  );
}

function churn(depleted: number): void {
  const { world, tick, scan } = bothWorlds(depleted);
  // Arrivals come before despawns within a tick, so this is the longest life that never meets the cap.
  const despawnTicks = Math.floor(CAP / ARRIVING) - 1;
  const samples = Array.from({ length: despawnTicks + MEASURED_TICKS }, (_, n) => {
    const tiles = Array.from({ length: ARRIVING }, (_, i) => tileFor(n * ARRIVING + i));
    const spawns = validated(
      tiles.map((position) => ({ type: "ground.spawn", itemId: "bones", quantity: 1, position, despawnTicks })),
    );
    const scanTick = () => {
      for (const position of tiles) scan.spawn("bones", position, despawnTicks);
      scan.tick();
    };
    return { ours: timeMs(() => tick(spawns)), scan: timeMs(scanTick) };
  });
  compare(
    `${ARRIVING} in and out a tick, ${world.groundStacks.size} ground items and ${depleted} depleted resources`,
    samples.slice(despawnTicks),
    2,
  );
}

export function benchSimulation(): void {
  quietTick();
  churn(DEPLETED);
  churn(0);
}
