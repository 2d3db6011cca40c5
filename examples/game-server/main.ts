// Plays one death against a running worker, on the bundled world, and prints what each of two players is told.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { createClient, type Refusal } from "sexton/client";
import { type Connection, GameServer } from "./game-server.ts";

const { SEXTON_WORKER_URL: url = "http://127.0.0.1:4600", SEXTON_GAME_TOKEN: token } = process.env;
if (!token) {
  console.error("Set SEXTON_GAME_TOKEN to the worker's game token.");
  process.exit(1);
}

const sexton = createClient({ url, token, onRetry: (error) => console.log(`${error.message}. Trying again.`) });
const server = new GameServer(sexton);
const stop = new AbortController();
await new Promise<void>((ready, fail) => server.run(stop.signal, ready).catch(fail));

// New players each time, so that the example can be run again on the same world.
const run = Date.now().toString(36);
const [alice, bob] = [`alice-${run}`, `bob-${run}`];
const market = { x: 12, y: 0, z: 8 };

const screenOf =
  (name: string): Connection =>
  (message) =>
    console.log(`  ${name} is told ${message.type}`);

/** Looks at the mirror now and then, as a game loop would, until it shows what is wanted. */
async function until<T>(look: () => T | undefined): Promise<T> {
  for (let found = look(); ; found = look()) {
    if (found !== undefined) return found;
    await setTimeout(100);
  }
}

function mustSucceed<Success extends { ok: true }>(result: Success | Refusal): Success {
  if (!result.ok) throw new Error(`Refused with ${result.code}: ${result.message}`);
  return result;
}

console.log("Alice and Bob join, and Alice gets her gear.");
const gear = { dragon_scimitar: 1, rune_platebody: 1, shark: 10, coins: 50_000 };
// Sent without waiting in between, these travel in one request and run in order in one tick.
const setUp = await Promise.all([
  server.connect(alice, "Alice", market, screenOf("Alice")),
  server.connect(bob, "Bob", market, screenOf("Bob")),
  ...Object.entries(gear).map(([itemId, quantity]) =>
    sexton.send({ type: "item.grant", playerId: alice, itemId, quantity, reason: "starter kit" }),
  ),
]);
setUp.forEach(mustSucceed);

console.log("A goblin kills Alice.");
const { deathId } = mustSucceed(await sexton.send({ type: "player.kill", playerId: alice, killedBy: "Goblin" }));
const { gravestoneId, lootItemCount } = await until(() =>
  [...server.world.gravestones.values()].find((gravestone) => gravestone.deathId === deathId),
);

const theft = await sexton.send({ type: "gravestone.loot", playerId: bob, gravestoneId });
console.log(`Bob sees ${lootItemCount} stacks in her gravestone and tries to take them: ${theft.ok || theft.code}.`);

console.log("Stop the worker now if you like, press Enter here, and start the worker again.");
const keyboard = createInterface({ input: process.stdin });
await Promise.race([once(keyboard, "line"), once(keyboard, "close")]);
keyboard.close();

console.log("Alice loots her gravestone.");
mustSucceed(await sexton.send({ type: "gravestone.loot", playerId: alice, gravestoneId }));
const inventory = await until(() => {
  const held = server.world.players.get(alice)?.inventory;
  return held?.some(({ itemId }) => itemId === "coins") ? held : undefined;
});
console.log(`Alice holds ${inventory.map(({ itemId, quantity }) => `${quantity} ${itemId}`).join(", ")}.`);

await Promise.all([server.disconnect(alice), server.disconnect(bob)]);
stop.abort();
