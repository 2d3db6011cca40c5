import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { VERSION, VERSION_HEADER } from "@sexton/reader/wire";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { openTestFleet } from "../../apps/console/src/frame/testing.ts";
import { failingFast } from "../../apps/console/src/server/pulse.ts";
import { STAFF_TOKEN, scratchDir, sexton, TestMachine, until, writeWorldsFile } from "../harness/index.ts";

const env = { SEXTON_STAFF_TOKEN: STAFF_TOKEN };
// Port 0 is one that nothing can listen on.
const DOWN = { id: "birch", workerUrl: "http://127.0.0.1:0/worker", readerUrl: "http://127.0.0.1:0/reader" };

let alder: TestMachine;
beforeAll(async () => {
  alder = await TestMachine.start("alder");
  await alder.worker.ok({ type: "player.join", playerId: "ann" });
});
afterAll(() => alder.stop());

async function consoleOver(...entries) {
  const file = writeWorldsFile(entries);
  const app = openTestFleet(file, env);
  onTestFinished(app.close);
  return { app, file, ada: await app.signIn("admin") };
}

test("each mistake in starting a fleet's console is named", async () => {
  const file = writeWorldsFile([alder.entry]);
  const mistakes = [
    [["--worlds", file, "--data", scratchDir()], {}, "variable SEXTON_STAFF_TOKEN, which is not set"],
    [["--worlds", file, "--data", alder.worker.dataDir], env, "is a world's data folder"],
    [["--worlds", file, "--worker-url", alder.worker.url], env, "--worker-url can't be used with --worlds"],
  ];
  for (const [flags, env, message] of mistakes) {
    const { status, stderr } = await sexton(["console", "--port", 0, ...flags], { env });
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(message) });
  }
});

test("the console follows its worlds file, and keeps its worlds while the file is broken", async () => {
  const { app, file, ada } = await consoleOver(alder.entry);
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  expect(await ada.fleet.support.player({ playerId: "ann" })).toMatchObject({ playerId: "ann" });

  writeFileSync(file, '[{"id": "al');
  await until("the complaint", () => app.worlds.length === 1 && log.mock.calls.length > 0);
  expect(log.mock.calls[0][0]).toMatch(/not JSON.*keeps the worlds that it had/s);

  writeFileSync(file, JSON.stringify([alder.entry, DOWN]));
  await until("the new world", () => app.worlds.length === 2);
  await expect(ada.fleet.support.player({ playerId: "ann" })).rejects.toThrow("This console has several worlds");
  expect(await ada.fleet.world.all()).toMatchObject([
    { worldId: "alder", fault: null },
    { worldId: "birch", fault: { state: "Down" } },
  ]);
});

test("an entry with another world's addresses shows and changes nothing there", async () => {
  const { ada } = await consoleOver({ ...alder.entry, id: "birch" });
  const birch = ada.in("birch");
  await expect(birch.support.player({ playerId: "ann" })).rejects.toThrow('reads the world "alder", not "birch"');
  const action = { commandId: crypto.randomUUID(), reason: "A test", playerId: "ann" };
  await expect(birch.live.forceRespawn(action)).rejects.toThrow('runs the world "alder", not "birch"');
  expect((await birch.ops.health()).fault.state).toBe("Wrong worker");
});

test("a reader of another release shows what it can, and both versions are named for the rest", async () => {
  // Passes questions on to the real reader, but lacks one and answers another in a different shape.
  const older = createServer(async (request, response) => {
    const path = request.url.replace("live.locks", "live.noSuchQuestion");
    const body = JSON.stringify(await json(request).catch(() => undefined));
    const headers = { authorization: request.headers.authorization, "content-type": "application/json" };
    const real = await fetch(alder.reader.url + path, { method: "POST", headers, body });
    const data = { "/trpc/world.version": "0.0.9", "/trpc/catalog.searchItems": { rows: [] } }[path];
    response.writeHead(real.status, { [VERSION_HEADER]: "0.0.9" });
    response.end(data ? JSON.stringify({ result: { data } }) : await real.text());
  });
  await once(older.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void older.close());
  const { ada } = await consoleOver({ ...alder.entry, readerUrl: `http://127.0.0.1:${older.address().port}` });
  const versions = new RegExp(`0\\.0\\.9.*${VERSION}`);

  expect(await ada.fleet.support.player({ playerId: "ann" })).toMatchObject({ playerId: "ann" });
  await expect(ada.fleet.live.locks({})).rejects.toThrow(versions);
  await expect(ada.fleet.approvals.searchItems({ query: "shark" })).rejects.toThrow(versions);
  expect(await ada.fleet.world.all()).toMatchObject([{ fault: null, otherVersion: "0.0.9" }]);
});

test("of the queries that pile up on a frozen world, only the first two keep their connections", async () => {
  const { app, ada } = await consoleOver(alder.entry);
  alder.freeze();
  onTestFinished(() => alder.thaw());
  const { reader } = failingFast(app.worlds[0]);
  const [first, second, ...rest] = Array.from({ length: 6 }, () => reader.world.map().catch((error) => error.message));
  expect(await Promise.all(rest)).toEqual(Array(4).fill("The world alder is not answering."));
  expect(await ada.fleet.staff.members()).toHaveLength(1);
  alder.thaw();
  expect(await Promise.all([first, second])).toMatchObject([
    { areas: expect.any(Array) },
    { areas: expect.any(Array) },
  ]);
});
