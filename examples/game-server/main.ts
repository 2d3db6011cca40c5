// Plays a gravestone, a bank, a shop and a fight against a worker that runs ./world, and prints what happens.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { createClient, type ItemStack, type Refusal } from "sexton/client";
import { type Connection, GameServer } from "./game-server.ts";
import { buy } from "./shop.ts";

const { SEXTON_WORKER_URL: url = "http://127.0.0.1:4600", SEXTON_GAME_TOKEN: token, TICK_MS = "600" } = process.env;
if (!token) {
  console.error("Set SEXTON_GAME_TOKEN to the worker's game token.");
  process.exit(1);
}

const sexton = createClient({ url, token, onRetry: (error) => console.log(`${error.message}. Trying again.`) });
const server = new GameServer(sexton);
const stop = new AbortController();
await new Promise<void>((ready, fail) => server.run(Number(TICK_MS), stop.signal, ready).catch(fail));

// New players each time, so that the example can be run again on the same world.
const run = Date.now().toString(36);
const [alice, bob, cara] = [`alice-${run}`, `bob-${run}`, `cara-${run}`];
const market = { x: 12, y: 0, z: 8 };
const [ridge, moor] = [
  { x: 150, y: 0, z: 0 },
  { x: 154, y: 0, z: 0 },
];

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

const inWords = (items: ItemStack[]) =>
  items.map(({ itemId, quantity }) => `${quantity} ${itemId}`).join(", ") || "nothing";
const carried = (playerId: string) => server.world.slots(playerId)?.inventory ?? [];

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
console.log(`Alice holds ${inWords(inventory)}.`);

console.log("Alice banks it all, and takes out some coins.");
await server.bank.open(alice);
const clicked = carried(alice);
mustSucceed(await server.bank.deposit(alice, ...clicked));
const again = await server.bank.deposit(alice, ...clicked);
console.log(`A second click on the same slots moves nothing: ${again.ok || again.code}.`);
const savings = await until(() => server.bank.contents(alice).find(({ itemId }) => itemId === "coins"));
mustSucceed(await server.bank.withdraw(alice, savings, 2000));

console.log("Alice buys a bow and arrows, and puts them on.");
const shopping = await Promise.all([
  buy(sexton, alice, "yew_longbow", 1),
  buy(sexton, alice, "steel_arrow", 20),
  sexton.send({ type: "item.equip", playerId: alice, itemId: "yew_longbow" }),
  sexton.send({ type: "item.equip", playerId: alice, itemId: "steel_arrow" }),
]);
shopping.forEach(mustSucceed);
const spare = await buy(sexton, alice, "yew_longbow", 1);
console.log(`She can't pay for a second bow: ${spare.ok || spare.code}.`);

console.log("In the wilderness Alice shoots at Cara, which gives her a skull. Cara wins.");
mustSucceed(await server.connect(cara, "Cara", moor, screenOf("Cara")));
server.walk(alice, ridge);
server.combat.attack(alice, cara);
const loot = await until(() => {
  const pile = server.world.pile(ridge, cara);
  return pile.some(({ itemId }) => itemId === "yew_longbow") ? pile : undefined;
});
console.log(`At Cara's feet: ${inWords(server.world.pile(moor))}.`);
console.log(`Where Alice fell, Bob sees ${inWords(server.world.pile(ridge, bob))}.`);
const pickups = loot.map(({ entityId }) => sexton.send({ type: "item.pickup", playerId: cara, entityId }));
(await Promise.all(pickups)).forEach(mustSucceed);
await until(() => (server.world.players.get(alice)?.dead || carried(cara).length < loot.length ? undefined : true));
console.log(`Cara picks up ${inWords(carried(cara))}.`);
console.log(`Alice wakes with ${inWords(carried(alice))}. Her bank has ${inWords(server.bank.contents(alice))}.`);

await Promise.all([alice, bob, cara].map((playerId) => server.disconnect(playerId)));
stop.abort();
