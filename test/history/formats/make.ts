// `npx tsx test/history/formats/make.ts NAME` stores a small world in today's format, and what it answers, as NAME/.
import { randomUUID } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { closingAfter, connect, dataFiles } from "@sexton/db";
import { ARENA, itemsOf, LOADOUT, TOWN, WILDERNESS } from "@sexton/sim/testing";
import { carryOn } from "../../../apps/console/src/approvals/courier";
import { openTestConsole } from "../../../apps/console/src/server/testing";
import { tinyManifests } from "../../faults/rig.ts";
import { joinWith, STAFF_TOKEN, TestWorker, unreachableRedis } from "../../harness/index.ts";
import { readDesk } from "./read-desk.ts";

const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the format, such as 2");
const folder = join(import.meta.dirname, name);
mkdirSync(folder);

const manifests = tinyManifests({ gravestoneTicks: 50, groundDespawnTicks: 40, lootProtectionTicks: 20 });
const worker = await TestWorker.start({ manifests, redisUrl: await unreachableRedis() });
const app = openTestConsole({
  SEXTON_DATA: worker.dataDir,
  SEXTON_WORKER_URL: worker.url,
  SEXTON_STAFF_TOKEN: STAFF_TOKEN,
  SEXTON_APPROVAL_THRESHOLD: "10000",
});
const [sam, ada] = [await app.callerFor("support", "Sam"), await app.callerFor("admin", "Ada")];
const action = () => ({ commandId: randomUUID(), reason: "Lag" });
const sharks = (quantity) => itemsOf({ shark: quantity });

const deaths = {};
async function die(playerId, position, ...before) {
  const kill = { type: "player.kill", playerId, killedBy: "Goblin" };
  deaths[playerId] = (await worker.ok(...joinWith(playerId, LOADOUT, position), ...before, kill)).deathId;
}

// The past: losses that staff have restored, have been asked to restore, or have not touched.
await die("incident-victim", TOWN);
await worker.client.ticks(100);
const { window, totals } = await ada.incidents.preview({ fromMs: 0, toMs: Date.now(), zones: [] });
await ada.incidents.start({ ...action(), ...window, seen: { deaths: totals.included, value: totals.value } });
while (await carryOn(app));
for (const playerId of ["restored", "awaiting-approval", "lost"]) await die(playerId, WILDERNESS);
await worker.client.ticks(50);
await worker.ok({ type: "player.leave", playerId: "restored" });
await sam.approvals.restore({ ...action(), deathId: deaths.restored, items: sharks(2), maxMinted: [], ticket: "T-1" });
await sam.approvals.restore({
  ...action(),
  deathId: deaths["awaiting-approval"],
  items: itemsOf(LOADOUT),
  maxMinted: [],
});
await sam.approvals.addNote({ commandId: randomUUID(), playerId: "lost", text: "Wrote in about a lost scimitar" });

// The present: a gravestone, a protected pile, a duel, a lock that holds items, and a depleted node.
await die("with-gravestone", TOWN, { type: "item.equip", playerId: "with-gravestone", itemId: "dragon_scimitar" });
await worker.client.ticks(6);
await die("with-pile", WILDERNESS);
await worker.ok(...joinWith("rival", {}, ARENA));
await die("duellist", ARENA, { type: "duel.start", playerIds: ["duellist", "rival"] });
await die("logged-out", TOWN);
const command = { type: "resource.gather", id: "sent-twice", playerId: "lost", nodeId: "rock" };
const result = await worker.ok(
  { type: "player.leave", playerId: "logged-out" },
  { type: "resource.place", nodeId: "rock", resourceId: "copper_rock", position: TOWN },
  command,
);

const answers = {};
const records = Object.entries(deaths).flatMap(([playerId, deathId]) => [`players/${playerId}`, `deaths/${deathId}`]);
for (const path of ["snapshot", "audit", "resources/rock", "piles/250_0", ...records])
  answers[`/v1/${path}`] = await (await worker.request("GET", `/v1/${path}`)).json();
// A start adds events of its own.
delete answers["/v1/snapshot"].seq;
const desk = await readDesk(ada);
app.close();
// Killed, so that some holdings are still only in the ledger.
await worker.stop("SIGKILL");

for (const file of [dataFiles(worker.dataDir).world, dataFiles(worker.dataDir).staff]) {
  closingAfter(connect(file), (db) => db.$client.exec("vacuum"));
  writeFileSync(join(folder, `${basename(file)}.gz`), gzipSync(readFileSync(file), { level: 9 }));
}
cpSync(manifests, join(folder, "manifests"), { recursive: true });
const expected = { answers, desk, repeat: { command, result }, lostDeathId: deaths.lost };
writeFileSync(join(folder, "expected.json"), JSON.stringify(expected));
