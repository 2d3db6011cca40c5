// The game server of the benchmarks, in a process of its own: `load.ts URL TOKEN PLAYERS TICKS PACE_MS`.
// With a pace of 0 it sends each tick's commands as soon as the last are answered, for a manual clock.
import { setTimeout as sleep } from "node:timers/promises";
import type { Command, Result } from "@sexton/sim";
import { Workload } from "./workload.ts";

const COMMANDS_PER_REQUEST = 5000;

const [url = "", token = "", ...numbers] = process.argv.slice(2);
const [players = 0, ticks = 0, paceMs = 0] = numbers.map(Number);
const headers = { authorization: `Bearer ${token}` };
const workload = new Workload(players);

async function post(commands: Command[]): Promise<{ seq: number; results: Result[] }> {
  const response = await fetch(`${url}/v1/commands`, { method: "POST", headers, body: JSON.stringify({ commands }) });
  if (!response.ok) throw new Error(`The worker answered ${response.status}: ${await response.text()}`);
  return JSON.parse(await response.text());
}

async function playTick(): Promise<void> {
  const commands = workload.nextTick();
  const requests: Promise<void>[] = [];
  while (commands.length > 0) {
    const batch = commands.splice(0, COMMANDS_PER_REQUEST);
    requests.push(post(batch).then(({ results }) => workload.learn(batch, results)));
  }
  await Promise.all(requests);
}

const subscription = new AbortController();
const { seq } = await post([]);
const stream = await fetch(`${url}/v1/events?after=${seq}`, {
  headers: { ...headers, accept: "text/event-stream" },
  signal: subscription.signal,
});
const following = stream.body?.pipeTo(new WritableStream()).catch((error) => {
  if (!subscription.signal.aborted) throw error;
});

const unanswered: Promise<void>[] = [];
const startedAt = performance.now();
for (let tick = 1; tick <= ticks; tick++) {
  unanswered.push(playTick());
  // A game server keeps its own pace, but doesn't pile more than a few ticks on a worker that has fallen behind.
  while (unanswered.length > (paceMs === 0 ? 0 : 2)) await unanswered.shift();
  await sleep(Math.max(0, startedAt + tick * paceMs - performance.now()));
}
await Promise.all(unanswered);
subscription.abort();
await following;
