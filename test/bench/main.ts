// `npm run bench [-- PART…]`. It measures the built worker, and needs redis-server on PATH.
import { cpus, totalmem } from "node:os";
import { RedisServer } from "../tools/redis-server.ts";
import { benchBursts } from "./bursts.ts";
import { benchCapacity, benchCrowd } from "./crowd.ts";
import { benchFullWorld, benchMemory } from "./full-world.ts";
import { benchOldWorld } from "./old-world.ts";
import { benchSimulation } from "./simulation.ts";

const PARTS: Record<string, (redisUrl: string) => void | Promise<void>> = {
  simulation: benchSimulation,
  world: benchFullWorld,
  memory: benchMemory,
  bursts: benchBursts,
  history: benchOldWorld,
  crowd: benchCrowd,
  capacity: benchCapacity,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !(name in PARTS));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are: ${Object.keys(PARTS).join(", ")}.`);
  process.exit(1);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
const redis = await RedisServer.start();
try {
  for (const [name, run] of Object.entries(PARTS)) if (asked.length === 0 || asked.includes(name)) await run(redis.url);
} finally {
  await redis.stop();
}
