// A real game's inventories: moving in, banking, reloading its manifests and running on its clock.
import { setTimeout as sleep } from "node:timers/promises";
import { openWorldReader, readTimings } from "@sexton/db";
import { loadManifests } from "@sexton/manifests/folder";
import type { Command } from "@sexton/protocol";
import { type Catalog, TICK_MS } from "@sexton/sim";
import { closingAfter } from "@sexton/sqlite";
import { GAME_TOKEN, STAFF_TOKEN, sexton, TestEngine, TestWorker } from "../harness/index.ts";
import type { Bench } from "./bench.ts";
import { account, bankable, largeManifests, reprice, times, writeAccounts } from "./large-game.ts";
import { describe, figure, progress, report, reportBeside, spreadOf } from "./report.ts";
import { describeRestarts, timeRestarts } from "./restart.ts";
import { durationsOf } from "./run.ts";

const ACCOUNTS = 40_000;
const BANK_ENTRIES = 50;
const DEPOSITORS = 100;
const DEPOSIT_ROUNDS = 100;
const RELOADS = 3;
const ONLINE = 2000;
const SMALL_TICKS = 500;
const UNMEASURED_ROUNDS = 20;

export async function benchInventory({ redisUrl, manifests: ownManifests }: Bench): Promise<void> {
  const manifests = largeManifests(ownManifests);
  const { catalog } = loadManifests(manifests);
  benchDeposits(catalog);
  const worker = await TestWorker.start({ manifests, redisUrl, clock: "realtime" });
  await benchImport(worker, catalog);
  await benchReload(worker, manifests);
  await worker.stop("SIGKILL");
  const restarts = await timeRestarts([{ dataDir: worker.dataDir, manifests, redisUrl }]);
  reportBeside("Restart to the first tick with those accounts", restarts, describeRestarts, {
    target: "3 s",
    met: ({ max }) => max < 3,
  });
  await benchGameClock(await TestWorker.start({ ...worker.options, dataDir: worker.dataDir, clock: "game" }));
}

/** Ticks of deposits into small banks and into large ones take turns in one world. */
function benchDeposits(catalog: Catalog): void {
  const engine = new TestEngine({ catalog });
  const items = bankable(catalog);
  const playAll = (commands: Command[]) => {
    const { results, timing } = engine.play(commands);
    const refusal = results.find((result) => !result.ok);
    if (refusal) throw new Error(JSON.stringify(refusal));
    return timing.durationMs;
  };
  // Small and large banks alternate, as in a real world. Side by side, the small ones would share a few pages on disk.
  const everyone = times(2 * DEPOSITORS, (index) => account(items, index, index % 2 === 0 ? 8 : 800));
  playAll(everyone.map((fields) => ({ type: "player.import", ...fields })));
  playAll(everyone.map(({ playerId }) => ({ type: "player.join", playerId })));
  const groups = [0, 1].map((group) => ({
    accounts: everyone.filter((_, index) => index % 2 === group),
    samples: [] as number[],
  }));
  for (let round = -UNMEASURED_ROUNDS; round < DEPOSIT_ROUNDS; round++) {
    for (const { accounts, samples } of groups) {
      const exchanges = (side: "fromContainer" | "toContainer") =>
        accounts.map(({ playerId, containers: { bank } }): Command => {
          const itemId = bank.at((round * 97) % bank.length)?.itemId ?? "";
          const moves = [{ from: playerId, to: playerId, itemId, quantity: 1, [side]: "bank" }];
          return { type: "item.exchange", moves, reason: "bank" };
        });
      playAll(exchanges("fromContainer"));
      const durationMs = playAll(exchanges("toContainer"));
      if (round >= 0) samples.push(durationMs);
    }
  }
  engine.close();
  const [small, large] = groups.map(({ samples }) => spreadOf(samples));
  if (!small || !large) return;
  const ratio = large.median / small.median;
  report(
    `A tick of ${DEPOSITORS} deposits into banks of 800`,
    `${describe(large)}; into banks of 8 ${describe(small)}; ${figure(ratio)}×`,
    { target: "1.5×", met: ratio <= 1.5 },
  );
}

async function benchImport(worker: TestWorker, catalog: Catalog): Promise<void> {
  progress(`importing ${figure(ACCOUNTS)} accounts`);
  const file = writeAccounts(catalog, ACCOUNTS, BANK_ENTRIES);
  const residentMb = async () => (await worker.metric("process_resident_memory_bytes")) / 1e6;
  const fromMs = Date.now();
  const run = sexton(["import", file, "--worker-url", worker.url], { env: { SEXTON_STAFF_TOKEN: STAFF_TOKEN } });
  const megabytes: number[] = [];
  while (!(await Promise.race([run, sleep(500)]))) megabytes.push(await residentMb());
  const seconds = (Date.now() - fromMs) / 1000;
  const { status, stderr } = await run;
  if (status !== 0) throw new Error(stderr);

  const ticks = await ticksSince(worker, fromMs);
  report(
    `Import of ${figure(ACCOUNTS)} accounts with ${BANK_ENTRIES} bank entries each, check included`,
    `${figure(seconds)} s; ${ticks.summary}`,
    { target: "60 s", met: seconds < 60 },
  );
  const [after, peak] = [await residentMb(), spreadOf(megabytes).max];
  report("Resident memory", `${figure(after)} MB after it, peak ${figure(peak)} MB`, {
    target: "400 MB",
    met: Math.max(after, peak) < 400,
  });
}

async function benchReload(worker: TestWorker, manifests: string): Promise<void> {
  await worker.ok(...times(ONLINE, (index): Command => ({ type: "player.join", playerId: `account-${index}` })));
  await sleep(2 * TICK_MS);
  const fromMs = Date.now();
  for (let reload = 0; reload < RELOADS; reload++) {
    reprice(manifests, 1_000_000 + reload);
    const response = await worker.request("POST", "/v1/manifests/reload", {});
    if (!response.ok) throw new Error(await response.text());
  }
  const seconds = (Date.now() - fromMs) / 1000 / RELOADS;
  const { summary, overruns } = await ticksSince(worker, fromMs);
  report(
    `Reloading the manifests with ${figure(ONLINE)} of them online, ${RELOADS} times`,
    `${figure(seconds)} s each; ${summary}`,
    { target: "No overrun", met: overruns === 0 },
  );
}

/** A tick's timing is stored by the next, so this waits for that. A tick that starts late counts that time too. */
async function ticksSince(worker: TestWorker, fromMs: number) {
  const toMs = Date.now() + TICK_MS;
  await sleep(3 * TICK_MS);
  const timings = closingAfter(openWorldReader(worker.dataDir), (db) => readTimings(db, fromMs, toMs));
  const overruns = timings.filter(({ durationMs, latenessMs }) => durationMs + latenessMs > TICK_MS).length;
  const { median, max } = spreadOf(durationsOf(timings));
  const summary = `ticks median ${figure(median)} ms, longest ${figure(max)} ms, ${overruns} of ${timings.length} overran`;
  return { overruns, summary };
}

/** From the request that ends a tick of 20 commands to its answer, as the game sees it. */
async function benchGameClock(worker: TestWorker): Promise<void> {
  const itemId = (await worker.client.player("account-0"))?.containers?.bank?.[0]?.itemId;
  const samples: number[] = [];
  for (let tick = -UNMEASURED_ROUNDS; tick < SMALL_TICKS; tick++) {
    const commands = times(20, (index) => {
      const playerId = `account-${index}`;
      if (index >= 4) return { type: "player.move", playerId, position: { x: tick, y: 0, z: index } };
      return { type: tick % 2 === 0 ? "item.grant" : "item.consume", playerId, itemId, quantity: 1 };
    });
    const startedAt = performance.now();
    const response = await worker.request("POST", "/v1/commands", { commands, endTick: true }, GAME_TOKEN);
    const answer = await response.text();
    if (tick >= 0) samples.push(performance.now() - startedAt);
    if (!response.ok || answer.includes('"ok":false')) throw new Error(answer);
    await sleep(10);
  }
  await worker.stop("SIGTERM");
  const spread = spreadOf(samples);
  report("Answer to a tick of 20 commands on the game's clock", describe(spread), {
    target: "Median 15 ms",
    met: spread.median < 15,
  });
}
