// A real worker and the console's procedures, with a line between them that can be cut.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { readDeath, readPlayer } from "@sexton/db";
import { countUnits, withFate } from "@sexton/sim";
import { afterAll, beforeAll, beforeEach } from "vitest";
import { carryOn } from "../../apps/console/src/approvals/courier";
import { openTestConsole } from "../../apps/console/src/server/testing";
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
export function sharedDesk() {
  let players = 0;
  const desk = {
    worldDb: () => desk.app.worldFile.open().db,

    async join() {
      const playerId = `player-${++players}`;
      await desk.worker.ok({ type: "player.join", playerId });
      return playerId;
    },

    /** Drops that many sharks on a wilderness tile of their own, where `thief` may take them, and respawns. */
    async die(count, { playerId = undefined, thief = undefined, zoneType = undefined } = {}) {
      const id = playerId ?? (await desk.join());
      const position = { ...WILDERNESS, z: (++players % 100) - 50 };
      const { deathId } = await desk.worker.ok(
        { type: "item.grant", playerId: id, itemId: "shark", quantity: count },
        { type: "player.kill", playerId: id, position, killerId: thief, zoneType },
      );
      await desk.worker.ok({ type: "player.respawn", playerId: id });
      return { playerId: id, deathId };
    },

    pickUp(playerId, deathId, count) {
      const entityIds = readDeath(desk.worldDb(), deathId).groundItemIds.slice(0, count);
      return desk.worker.ok(...entityIds.map((entityId) => ({ type: "item.pickup", playerId, entityId })));
    },

    restored: (deathId) => countUnits(withFate(readDeath(desk.worldDb(), deathId), "restored"), "shark"),

    held(playerId, itemId = "shark") {
      const { inventory, delivery } = readPlayer(desk.worldDb(), playerId).holdings;
      return countUnits([...inventory, ...delivery], itemId);
    },

    /** Does what the console does unasked, until it is idle or gets no answer. */
    async runCourier() {
      while (await carryOn(desk.app));
    },

    staffAudit: (key, id) =>
      desk.app.staffDb.$client
        .prepare(
          `select action, actor, failure_reason as failure from audit where details ->> '${key}' = ? order by id`,
        )
        .all(id)
        .map((row) => Object.values(row).filter(Boolean).join(" ")),
  };

  beforeAll(async () => {
    desk.worker = await TestWorker.start();
    desk.line = await openLine(desk.worker);
    desk.app = openTestConsole({
      SEXTON_DATA: desk.worker.dataDir,
      SEXTON_WORKER_URL: desk.line.url,
      SEXTON_STAFF_TOKEN: STAFF_TOKEN,
      SEXTON_APPROVAL_THRESHOLD: String(THRESHOLD),
    });
    desk.sam = await desk.app.callerFor("support", "Sam");
    desk.ada = await desk.app.callerFor("admin", "Ada");
    desk.alan = await desk.app.callerFor("admin", "Alan");
  });
  beforeEach(() => {
    desk.line.cut = undefined;
  });
  afterAll(async () => {
    desk.app.close();
    desk.line.server.close();
    await desk.worker.stop();
  });
  return desk;
}
