// A real worker and the console's procedures, with a line between them that can be cut.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { readDeath, readPlayer } from "@sexton/db";
import { countUnits, withFate } from "@sexton/sim";
import { afterAll, beforeAll, beforeEach, vi } from "vitest";
import { sendNext } from "../../apps/console/src/approvals/background";
import { openTestConsole } from "../../apps/console/src/frame/testing";
import { STAFF_TOKEN, TestWorker } from "../harness/index.ts";

/** A shark is worth 800, so twelve fit under this and thirteen don't. */
export const THRESHOLD = 10_000;
export const WILDERNESS = { x: 150, y: 0, z: 0 };

export const sharks = (quantity) => [{ itemId: "shark", quantity }];
export const action = (fields = {}) => ({ commandId: randomUUID(), reason: "Lag", ...fields });

async function openLine(worker) {
  const line = { cut: undefined, beforeNextCommand: undefined };
  const server = createServer(async (request, response) => {
    const isCommand = request.method === "POST";
    const body = await text(request);
    if (line.cut === "everything" || (isCommand && line.cut === "commands")) return request.socket.destroy();
    if (isCommand) {
      const interlude = line.beforeNextCommand;
      line.beforeNextCommand = undefined;
      await interlude?.();
    }
    const answer = await worker.request(request.method, request.url, body || undefined);
    const answerText = await answer.text();
    if (isCommand && line.cut === "answers") return request.socket.destroy();
    response.writeHead(answer.status, { "content-type": "application/json" }).end(answerText);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(line, { server, url: `http://127.0.0.1:${server.address().port}` });
}

/** One world for the tests of a file. Each test makes players of its own. */
export function sharedRig() {
  let players = 0;
  const rig = {
    worldDb: () => rig.app.worldFile.read(({ db }) => db),

    async join() {
      const playerId = `player-${++players}`;
      await rig.worker.ok({ type: "player.join", playerId });
      return playerId;
    },

    /** Drops that many sharks on a wilderness tile of their own, where `thief` may take them, and respawns. */
    async die(count, { playerId = undefined, thief = undefined, zoneType = undefined } = {}) {
      const id = playerId ?? (await rig.join());
      const position = { ...WILDERNESS, z: (++players % 100) - 50 };
      const { deathId } = await rig.worker.ok(
        { type: "item.grant", playerId: id, itemId: "shark", quantity: count },
        { type: "player.kill", playerId: id, position, killerId: thief, zoneType },
      );
      await rig.worker.ok({ type: "player.respawn", playerId: id });
      return { playerId: id, deathId };
    },

    pickUp(playerId, deathId, count) {
      const entityIds = readDeath(rig.worldDb(), deathId).groundItemIds.slice(0, count);
      return rig.worker.ok(...entityIds.map((entityId) => ({ type: "item.pickup", playerId, entityId })));
    },

    restored: (deathId) => countUnits(withFate(readDeath(rig.worldDb(), deathId), "restored"), "shark"),

    held(playerId, itemId = "shark") {
      const { inventory, delivery } = readPlayer(rig.worldDb(), playerId).holdings;
      return countUnits([...inventory, ...delivery], itemId);
    },

    /** Does what the console does unasked, until it is idle or gets no answer. */
    async sendAll() {
      while (await sendNext(rig.app));
    },

    /** Runs `interlude` between the reader's next answer that `matches` and its arrival, and gives its result. */
    delayAnswer(matches, interlude) {
      const { worldFile } = rig.app;
      const read = worldFile.read.bind(worldFile);
      return new Promise((resolve) => {
        const spy = vi.spyOn(worldFile, "read").mockImplementation((question) => {
          const answer = read(question);
          if (!matches(answer)) return answer;
          spy.mockRestore();
          const result = interlude();
          resolve(result);
          return result.then(() => answer);
        });
      });
    },

    staffAudit: (key, id) =>
      rig.app.staffDb.$client
        .prepare(
          `select action, actor, failure_reason as failure from audit where details ->> '${key}' = ? order by id`,
        )
        .all(id)
        .map((row) => Object.values(row).filter(Boolean).join(" ")),
  };

  beforeAll(async () => {
    rig.worker = await TestWorker.start();
    rig.line = await openLine(rig.worker);
    rig.app = openTestConsole({
      SEXTON_DATA: rig.worker.dataDir,
      SEXTON_WORKER_URL: rig.line.url,
      SEXTON_STAFF_TOKEN: STAFF_TOKEN,
      SEXTON_APPROVAL_THRESHOLD: String(THRESHOLD),
    });
    rig.sam = await rig.app.callerFor("support", "Sam");
    rig.ada = await rig.app.callerFor("admin", "Ada");
    rig.alan = await rig.app.callerFor("admin", "Alan");
  });
  beforeEach(() => {
    rig.line.cut = undefined;
  });
  afterAll(async () => {
    rig.app.close();
    rig.line.server.close();
    await rig.worker.stop();
  });
  return rig;
}
