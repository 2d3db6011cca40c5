// `npx tsx test/history/formats/make.ts NAME`, run on a release's own commit, stores a small world, a backup of it and
// what that release answers about it, as NAME/.
import { randomUUID } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { pruneStep } from "@sexton/db";
import { SIMULATION_VERSION } from "@sexton/sim";
import { ARENA, itemsOf, LOADOUT, TOWN, WILDERNESS } from "@sexton/sim/testing";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { sendNext } from "../../../apps/console/src/approvals/background";
import { openTestConsole } from "../../../apps/console/src/frame/testing";
import { tinyManifests } from "../../faults/rig.ts";
import {
  joinWith,
  PRUNE_ALL,
  STAFF,
  STAFF_TOKEN,
  scratchDir,
  sexton,
  TestEngine,
  TestWorker,
  unreachableRedis,
} from "../../harness/index.ts";
import { askEverything } from "./ask-console.ts";
import { playInventories } from "./inventories.ts";
import { readStaffRecords } from "./read-staff-records.ts";

const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the format, such as 2");
const folder = join(import.meta.dirname, name);
mkdirSync(folder);

// The distant past, which is pruned into opening balances.
let engine = new TestEngine();
engine.play([...joinWith("veteran"), { type: "player.kill", playerId: "veteran" }], Date.now() - 120_000);
engine.advance(6, Date.now() - 120_000);
engine.send(
  { type: "gravestone.loot", playerId: "veteran", gravestoneId: "gravestone_1" },
  { type: "player.leave", playerId: "veteran" },
);
engine = engine.restart();
while (pruneStep(engine.db, PRUNE_ALL));
engine.close();

const manifests = tinyManifests({ gravestoneTicks: 50, groundDespawnTicks: 40, lootProtectionTicks: 20 });
const worker = await TestWorker.start({ dataDir: engine.dataDir, manifests, redisUrl: await unreachableRedis() });
const app = openTestConsole({
  SEXTON_DATA: worker.dataDir,
  SEXTON_WORKER_URL: worker.url,
  SEXTON_STAFF_TOKEN: STAFF_TOKEN,
  SEXTON_APPROVAL_THRESHOLD: "10000",
});
const [sam, ada] = [await app.callerFor("support", "Sam"), await app.callerFor("admin", "Ada")];
const action = () => ({ commandId: randomUUID(), reason: "Lag" });
const sharks = (quantity) => itemsOf({ shark: quantity });
const get = async (path) => (await worker.request("GET", path)).json();

const deaths = { veteran: "death_1" };
async function die(playerId, position, ...before) {
  const kill = { type: "player.kill", playerId, killedBy: "Goblin" };
  deaths[playerId] = (await worker.ok(...joinWith(playerId, LOADOUT, position), ...before, kill)).deathId;
}

// The past: losses that staff have restored, have been asked to restore, or have not touched.
await die("incident-victim", TOWN);
await worker.client.ticks(100);
const { window, totals } = await ada.incidents.preview({ fromMs: 0, toMs: Date.now(), zones: [] });
const seen = { deaths: totals.included, value: totals.value };
await ada.incidents.start({ ...action(), ...window, seen });
while (await sendNext(app));
await (await app.callerFor("admin", "Bea")).incidents.approve({ id: 1, reason: "It was down", seen });
while (await sendNext(app));
for (const playerId of ["restored", "awaiting-approval", "lost"]) await die(playerId, WILDERNESS);

/** Dies in the wilderness, where a looter with room for `taken` sharks takes them. */
async function dieAndBeLooted(playerId, z, taken) {
  const [position, looterId] = [{ x: 210, y: 0, z }, `looter-of-${playerId}`];
  await die(playerId, position, ...joinWith(looterId, { bones: 28 - taken }, position));
  await worker.client.ticks(21);
  const stacks = (await worker.client.snapshot()).groundItems.filter(
    (stack) => stack.itemId === "shark" && stack.position.x < 220 && Math.abs(stack.position.z - z) < 5,
  );
  const pickups = stacks.map(({ entityId }) => ({ type: "item.pickup", playerId: looterId, entityId }));
  await worker.batch([...pickups, { type: "player.leave", playerId: looterId }]);
}
const staff = (type, playerId, more = {}) => ({ type, deathId: deaths[playerId], ...STAFF, ...more });
const mint = (playerId, quantity) => staff("staff.restore", playerId, { includeTaken: true, items: sharks(quantity) });
const eat = (playerId, quantity) => ({ type: "item.consume", playerId, itemId: "shark", quantity });

for (const [index, playerId] of ["minted", "reclaimed", "partly-reclaimed", "restored-again"].entries())
  await dieAndBeLooted(playerId, index * 10, playerId === "partly-reclaimed" ? 4 : 10);
await worker.client.ticks(50);
await worker.ok(mint("minted", 3));
await worker.ok(mint("reclaimed", 10), staff("staff.reclaim", "reclaimed"));
await worker.ok(mint("partly-reclaimed", 10));
await worker.ok(eat("partly-reclaimed", 3), staff("staff.reclaim", "partly-reclaimed"));
await worker.ok(mint("restored-again", 10), staff("staff.reclaim", "restored-again"));
// Only the first release allows this, which took reclaimed units for destroyed ones.
await worker.batch([staff("staff.restore", "restored-again", { items: sharks(6) })]);

await worker.ok({ type: "player.leave", playerId: "restored" });
await sam.approvals.restore({ ...action(), deathId: deaths.restored, items: sharks(2), maxMinted: [], ticket: "T-1" });
await sam.approvals.restore({
  ...action(),
  deathId: deaths["awaiting-approval"],
  items: itemsOf(LOADOUT),
  maxMinted: [],
});
for (const decide of [ada.approvals.approve, ada.approvals.reject, sam.approvals.withdraw, undefined]) {
  await sam.approvals.compensate({ ...action(), playerId: "veteran", items: itemsOf({ coins: 500 }) });
  await decide?.({ id: (await ada.approvals.waiting({})).rows.at(-1).id, reason: "Looked into it" });
}
await sam.approvals.addNote({ commandId: randomUUID(), playerId: "lost", text: "Wrote in about a lost scimitar" });

const finishInventories = await playInventories(worker, manifests);

// The present: a live death with a reclaim, a gravestone, a protected pile, a merged stack, a test death, a duel, a
// lock that holds items, and a depleted node.
await dieAndBeLooted("reclaimed-live", 40, 9);
await worker.ok(mint("reclaimed-live", 9), staff("staff.reclaim", "reclaimed-live"));
await die("with-gravestone", TOWN, { type: "item.equip", playerId: "with-gravestone", itemId: "dragon_scimitar" });
await worker.client.ticks(6);
await die("with-pile", WILDERNESS);
await die("on-the-same-pile", WILDERNESS);
await worker.ok(
  { type: "staff.testDeath", loadout: sharks(5), position: TOWN, ...STAFF },
  { type: "mob.kill", npcId: "goblin", position: TOWN },
  { type: "player.join", playerId: "renamed", name: "Zoë the First" },
  { type: "item.exchange", reason: "trade", moves: [{ from: "minted", to: "renamed", itemId: "shark", quantity: 1 }] },
  ...joinWith("rival", {}, ARENA),
);
await die("duellist", ARENA, { type: "duel.start", playerIds: ["duellist", "rival"] });
Object.assign(deaths, await finishInventories());
await die("logged-out", TOWN);
const command = { type: "resource.gather", id: "sent-twice", playerId: "lost", nodeId: "rock" };
const result = await worker.ok(
  { type: "player.leave", playerId: "logged-out" },
  { type: "player.join", playerId: "renamed", name: "Zoë the Second" },
  { type: "resource.place", nodeId: "rock", resourceId: "copper_rock", position: TOWN },
  command,
);

const { world, staff: staffFile } = dataFiles(worker.dataDir);
const paths = closingAfter(connect(world, { readonly: true }), ({ $client }) =>
  $client
    .prepare(
      `with piles as (select 'piles/' || tile_x || '_' || tile_z || coalesce('@' || layer, '') path, * from ground_stacks)
       select 'players/' || player_id from players union select 'deaths/death_' || number from deaths
       union select path from piles union select 'resources/' || node_id from nodes
       union select path || '?viewer=' || name from piles join names on id = dropped_by`,
    )
    .pluck()
    .all(),
);
const answers = {};
for (const path of ["snapshot", "audit?limit=1000", ...paths]) answers[`/v1/${path}`] = await get(`/v1/${path}`);
// A start adds events of its own.
delete answers["/v1/snapshot"].seq;
const { events } = await get("/v1/events?after=0&limit=10000");
const staffRecords = await readStaffRecords(ada);
const consoleAnswers = await askEverything(ada);
app.close();
const backup = join(scratchDir(), "backup.sqlite");
await sexton(["backup", backup, "--data", worker.dataDir]);
// Killed, so that some holdings are still only in the ledger.
await worker.stop("SIGKILL");

const store = (name, contents) => writeFileSync(join(folder, `${name}.gz`), gzipSync(contents, { level: 9 }));
for (const file of [world, staffFile]) closingAfter(connect(file), (db) => db.$client.exec("vacuum"));
for (const file of [world, staffFile, backup]) store(basename(file), readFileSync(file));
cpSync(manifests, join(folder, "manifests"), { recursive: true });
store("console.json", JSON.stringify(consoleAnswers));
store("events.json", JSON.stringify(events));
const expected = {
  madeBy: SIMULATION_VERSION,
  answers,
  staffRecords,
  repeat: { command, result },
  lostDeathId: deaths.lost,
  deaths,
};
writeFileSync(join(folder, "expected.json"), JSON.stringify(expected));
