import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { dataFiles } from "@sexton/db";
import { expect, onTestFinished, test } from "vitest";
import { openTestConsole } from "../../apps/console/src/server/testing";
import { STAFF, scratchDir, sexton, TestWorker, unreachableRedis } from "../harness/index.ts";
import { readDesk } from "./formats/read-desk.ts";

const FORMATS = join(import.meta.dirname, "formats");
const formats = readdirSync(FORMATS, { withFileTypes: true }).filter((entry) => entry.isDirectory());

test.each(formats.map(({ name }) => name))("a data folder of format %s opens whole, and plays on", async (name) => {
  const folder = join(FORMATS, name);
  const { answers, desk, repeat, lostDeathId } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
  const dataDir = scratchDir();
  for (const file of [dataFiles(dataDir).world, dataFiles(dataDir).staff])
    writeFileSync(file, gunzipSync(readFileSync(join(folder, `${basename(file)}.gz`))));

  const manifests = join(folder, "manifests");
  const worker = await TestWorker.start({ dataDir, manifests, redisUrl: await unreachableRedis() });
  for (const [path, answer] of Object.entries(answers))
    expect(await (await worker.request("GET", path)).json(), path).toMatchObject(answer);
  const app = openTestConsole({ SEXTON_DATA: dataDir });
  onTestFinished(() => app.close());
  expect(await readDesk(await app.callerFor("admin", "Later Admin"))).toMatchObject(desk);

  // In the first tick, before pruning can find that the stored log has grown old.
  expect(await worker.ok(repeat.command)).toEqual(repeat.result);
  await worker.ok({ type: "staff.restore", deathId: lostDeathId, ...STAFF });
  await worker.client.ticks(200);
  expect(await worker.stop("SIGTERM")).toBe(0);
  expect(await sexton(["verify", "--data", dataDir])).toMatchObject({ status: 0 });
  expect(await sexton(["replay", "--data", dataDir])).toMatchObject({ status: 0 });
});
