// A game server in a process of its own: `load.ts URL TOKEN GAME PLAYERS TICKS PACE_MS`.
// With a pace of 0 it sends each tick's commands as soon as the last are answered, for a manual clock.
import { setTimeout as sleep } from "node:timers/promises";
import { BENCH, REAL } from "./game.ts";
import { GameServer } from "./game-server.ts";
import { Workload } from "./workload.ts";

const [url = "", token = "", game = "", ...numbers] = process.argv.slice(2);
const [players = 0, ticks = 0, paceMs = 0] = numbers.map(Number);
const server = new GameServer(url, token, new Workload(game === REAL.name ? REAL : BENCH, players));
const stopFollowing = await server.followEvents();

const unanswered: Promise<unknown>[] = [];
const startedAt = performance.now();
for (let tick = 1; tick <= ticks; tick++) {
  unanswered.push(server.playTick());
  // A game server keeps its own pace, but doesn't pile more than a few ticks on a worker that has fallen behind.
  while (unanswered.length > (paceMs === 0 ? 0 : 2)) await unanswered.shift();
  await sleep(Math.max(0, startedAt + tick * paceMs - performance.now()));
}
await Promise.all(unanswered);
await stopFollowing();
