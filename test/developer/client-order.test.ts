import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@sexton/client";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cleanUp, GAME_TOKEN, manifestsWith, TestWorker, unreachableRedis } from "../harness/index.ts";
import { badGateway, loseAnswer, loseRequest, pass, Relay, refuse } from "./relay.ts";

// The two links take different numbers of ticks, so no rule may depend on how many pass.
const NEVER = 1_000_000;
const RULES = { deathAnimationTicks: NEVER, staleLockTicks: NEVER, deathCooldownTicks: 0 };

let worker: TestWorker;
beforeAll(async () => {
  const manifests = manifestsWith({ "rules.json": RULES });
  worker = await TestWorker.start({ manifests, redisUrl: await unreachableRedis() });
});
afterAll(cleanUp);

const slowly = (meddler) => (response, forward) => sleep(70).then(() => meddler(response, forward));
const FAULTS = {
  pass,
  slow: slowly(pass),
  loseRequest,
  loseAnswer,
  loseAnswerSlowly: (response, forward) => forward().then(() => slowly(loseRequest)(response)),
  badGateway,
  tooBusy: refuse(429, "too_many_commands"),
  notReady: refuse(503, "not_ready"),
};

const coins = { itemId: "coins", quantity: 1 };
const COMMANDS = {
  move: (playerId, _other, position) => ({ type: "player.move", playerId, position }),
  kill: (playerId, killerId) => ({ type: "player.kill", playerId, killerId }),
  respawn: (playerId) => ({ type: "player.respawn", playerId }),
  grant: (playerId) => ({ type: "item.grant", playerId, ...coins }),
  drop: (playerId) => ({ type: "item.drop", playerId, ...coins }),
  trade: (from, to) => ({ type: "item.exchange", moves: [{ from, to, ...coins }], reason: "trade" }),
  duel: (one, other) => ({ type: "duel.start", playerIds: [one, other] }),
  endDuel: (playerId) => ({ type: "duel.end", playerId }),
};

const step = fc.record({
  kind: fc.constantFrom(...Object.keys(COMMANDS), "move", "move", "move", "move", "kill", "respawn"),
  player: fc.nat(1),
  wild: fc.boolean(),
  /** Long enough that what comes next leaves in another request. */
  pause: fc.constantFrom(false, false, false, true),
  givesUp: fc.boolean(),
});

let games = 0;

/** Plays the steps with two new players on a row of tiles of their own, and tells what came of it. */
async function play(steps, send) {
  const z = ++games;
  const players = [`ann${z}`, `bob${z}`];
  for (const playerId of players) {
    const position = { x: -1, y: 0, z };
    await worker.ok({ type: "player.join", playerId, position }, { ...COMMANDS.grant(playerId), quantity: 50 });
  }
  const commands = steps.map(({ kind, player, wild }, index) =>
    COMMANDS[kind](players[player], players[1 - player], { x: (wild ? 150 : 0) + index, y: 0, z }),
  );
  const after = (await worker.batch([])).seq;
  const results = await send(commands);
  const events = await worker.client.events({ after });
  const ends = await Promise.all(players.map((playerId) => worker.client.player(playerId)));
  return {
    results: results.flatMap(({ ok, code, zoneType }, index) =>
      steps[index].kind === "move" ? [] : [{ ok, code, zoneType }],
    ),
    places: events.flatMap(({ type, deathPosition, position }) =>
      type === "ENTITY_DEATH" || type === "ITEM_DROPPED" ? [[type, (deathPosition ?? position).x]] : [],
    ),
    players: ends.map(({ position, dead, inventory }) => ({ x: position.x, dead, inventory })),
  };
}

async function sendThrough(relay, steps, commands) {
  const client = createClient({ url: relay.url, token: GAME_TOKEN });
  const results = [];
  for (const [index, { kind, pause, givesUp }] of steps.entries()) {
    const timeoutMs = kind === "move" && givesUp ? 20 : undefined;
    results.push(client.send(commands[index], { timeoutMs }).catch((error) => error));
    if (pause) await sleep(55);
  }
  // It concerns no player, so it only waits for the last moves, and changes nothing about how they are sent.
  await client.send({ type: "mob.kill", npcId: "nobody", position: { x: 0, y: 0, z: 0 } });
  return Promise.all(results);
}

test("commands sent over a failing link have the same effects as over a perfect one", async () => {
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 12, maxLength: 24 }),
    fc.array(fc.constantFrom(...Object.keys(FAULTS)), { minLength: 2, maxLength: 4 }),
    fc.constantFrom(5, Infinity, Infinity),
    async (steps, faults, mostCommands) => {
      const relay = await new Relay(worker.url).listen();
      relay.plan.push(...faults.map((name) => FAULTS[name]));
      relay.otherwise = ({ commands }) => (commands.length > mostCommands ? refuse(413, "too_large") : pass);
      const expected = await play(steps, async (commands) => (await worker.batch(commands)).results);
      const actual = await play(steps, (commands) => sendThrough(relay, steps, commands)).finally(() => relay.close());
      expect(actual).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 16, endOnFailure: true });
});
