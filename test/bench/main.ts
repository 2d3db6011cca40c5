// `npm run bench [-- PART… OPTION…]`, which docs/performance.md describes. It needs redis-server on PATH.
import { cpus, totalmem } from "node:os";
import { Argument, Option, program } from "commander";
import { RedisServer } from "../tools/redis-server.ts";
import type { Bench } from "./bench.ts";
import { benchBursts } from "./bursts.ts";
import { benchConsole } from "./console.ts";
import { benchCapacity, benchCrowd } from "./crowd.ts";
import { benchFleetSearch } from "./fleet-search.ts";
import { benchFullWorld, benchMemory } from "./full-world.ts";
import { GAMES } from "./game.ts";
import { benchHops } from "./hops.ts";
import { benchInventory } from "./inventory.ts";
import { benchOldWorld, sharedOldWorld } from "./old-world.ts";
import { findBuilds } from "./released.ts";
import { benchReplica } from "./replica.ts";
import { progress, reportHeading } from "./report.ts";
import { benchSimulation } from "./simulation.ts";
import { benchTrace } from "./trace.ts";

const PARTS: Record<string, (bench: Bench) => void | Promise<void>> = {
  simulation: benchSimulation,
  world: benchFullWorld,
  memory: benchMemory,
  bursts: benchBursts,
  history: benchOldWorld,
  console: benchConsole,
  trace: benchTrace,
  inventory: benchInventory,
  search: benchFleetSearch,
  hops: benchHops,
  replica: benchReplica,
  crowd: benchCrowd,
  capacity: benchCapacity,
};

program
  .name("npm run bench --")
  .addArgument(new Argument("[parts...]", "by default, all").choices(Object.keys(PARTS)))
  .addOption(new Option("--workload <name>", "run only this one").choices(GAMES.map(({ name }) => name)))
  .option("--released <dir>", "a built checkout of the released commit, in place of one made from git")
  .option("--no-released", "measure only this checkout")
  .option("--keep <dir>", "keep the world of 5 million entries there, and use it again")
  .option("--manifests <dir>", "a game's own manifests, for the part inventory")
  .parse();
const options = program.opts<{ workload?: string; released?: string | false; keep?: string; manifests?: string }>();

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
const redis = await RedisServer.start();
try {
  const games = GAMES.filter(({ name }) => name === (options.workload ?? name));
  let builds: ReturnType<Bench["builds"]> | undefined;
  const bench: Bench = {
    redisUrl: redis.url,
    games,
    manifests: options.manifests,
    builds: () => (builds ??= findBuilds(options.released)),
    oldWorld: sharedOldWorld(games, options.keep),
  };
  for (const [name, run] of Object.entries(PARTS)) {
    if (program.args.length > 0 && !program.args.includes(name)) continue;
    const startedAt = performance.now();
    reportHeading(name);
    await run(bench);
    progress(`${name} took ${Math.round((performance.now() - startedAt) / 1000)} s`);
  }
} finally {
  await redis.stop();
}
