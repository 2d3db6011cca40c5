import { openWorldReader, readAudit, readEvents, verifyWorld } from "@sexton/db";
import { maskEvents } from "@sexton/db/personal";
import { tinyCatalog } from "@sexton/sim/testing";
import { appendStaffAudit, verifyStaff } from "@sexton/staff";
import { afterAll, beforeAll, expect, test } from "vitest";
import { streamCsv } from "../audit/csv";
import { appRouter } from "../frame/root-router";
import { openStoredWorld } from "../frame/testing";
import { respondWithExport } from "./export";

const ERASED = /marrowgate|quillf[eé]ather|known cheat|lives in Leeds/i;
const [killer, victim] = ["k-1", "v-1"];
const byApi = { actor: "Ada", reason: "Quillfeather's request" };

const app = openStoredWorld(tinyCatalog());
const { dataDir } = app.settings;
let [deathId, requestId] = ["", 0];
const admin = await app.callerFor("admin", "Ada");
const db = openWorldReader(dataDir);
afterAll(() => {
  db.$client.close();
  app.close();
});

const contextAs = (role) => {
  const member = { name: "Ada", role, worlds: null };
  return { ...app, session: { member }, member, recordsOf: null };
};
const exported = async (playerId) => (await respondWithExport(contextAs("admin"), playerId)).text();
const form = (fields) => ({ commandId: crypto.randomUUID(), ...fields });
function run(...commands) {
  const { results } = app.tick(commands);
  expect(results.filter(({ ok }) => !ok)).toEqual([]);
  return results;
}

beforeAll(async () => {
  // Ahead of the staff file's clock for the length of the test.
  app.tick([], Date.now() + 600_000);
  run(
    { type: "player.join", playerId: killer, name: "Marrowgate" },
    { type: "player.join", playerId: victim, name: "Vera" },
  );
  run({ type: "player.kill", playerId: victim, killerId: killer }, { type: "player.kill", playerId: killer });
  for (let tick = 0; tick < 20; tick++) app.tick();
  run({ type: "item.grant", playerId: victim, itemId: "shark", quantity: 5 });
  [{ deathId }] = run({ type: "player.kill", playerId: victim, killerId: killer, killedBy: "Marrowgate's wolf" });
  run({ type: "player.leave", playerId: killer }, { type: "player.rename", playerId: killer, name: "Quillféather" });

  const items = [{ itemId: "shark", quantity: 1 }];
  run({
    type: "staff.compensate",
    playerId: victim,
    items,
    actor: "Ada",
    reason: "Killed by MARROWGATE",
    ticket: "marrowgate-1",
  });
  run({ type: "staff.clearLock", deathId, actor: "Ada", reason: "Marrowgate camps there" });
  ({ id: requestId } = await admin.approvals.compensate(form({ playerId: killer, items, reason: "For Marrowgate" })));
  await admin.approvals.compensate(form({ playerId: victim, items, reason: "Robbed by quillfeather" }));
  await admin.approvals.addNote(form({ playerId: killer, text: "A known cheat" }));
  await admin.approvals.addNote(form({ playerId: victim, text: "Says Marrowgate lured her" }));
  // As the first release stored a note.
  const text = "He lives in Leeds";
  app.staffDb.$client
    .prepare("insert into notes values (null, 'old', ?, 'Ada', 1, ?, ?)")
    .run(killer, text, app.worldId);
  appendStaffAudit(app.staffDb, {
    action: "note.add",
    worldId: app.worldId,
    actor: "Ada",
    playerId: killer,
    reason: text,
  });
});

/** What each query answers about either player, by its path. Those that take other input are left out. */
async function everyAnswer() {
  const answers = {};
  const queries = Object.entries(appRouter._def.procedures).filter(([, { _def }]) => _def.type === "query");
  const about = (playerId) => ({ playerId, deathId, id: requestId, text: playerId, query: playerId, player: playerId });
  for (const [path] of queries) {
    const call = path.split(".").reduce((router, name) => router[name], admin);
    for (const input of [undefined, {}, about(killer), about(victim)]) {
      const answer = await call(input).catch(() => undefined);
      if (answer !== undefined) answers[path] = (answers[path] ?? "") + JSON.stringify(answer);
    }
  }
  return {
    ...answers,
    csv: await new Response(streamCsv(contextAs("admin"), {})).text(),
    killerExport: await exported(killer),
    victimExport: await exported(victim),
    workerAudit: JSON.stringify(readAudit(db, { limit: 1000 })),
    workerEvents: JSON.stringify(maskEvents(db, readEvents(db, 0, 10_000))),
  };
}
const naming = (answers) => Object.keys(answers).filter((path) => ERASED.test(answers[path]));

test("an export is JSON with both names and the records of both files, for admins only, and is audited", async () => {
  const data = JSON.parse(await exported(killer));
  expect(data).toMatchObject({
    player: { name: "Quillféather" },
    formerNames: [{ name: "Marrowgate" }],
    deaths: [{ playerId: killer }],
    kills: [{ victimId: victim }, { deathId }],
    notes: [{ text: "A known cheat" }, { text: "He lives in Leeds" }],
    requests: [{ id: requestId }],
  });
  expect(data.events[0]).toMatchObject({ type: "PLAYER_JOINED", playerId: killer });
  expect(data.staffAudit[0]).toMatchObject({ action: "player.export", actor: "Ada" });
  expect(JSON.stringify(data.staffAudit)).not.toContain("known cheat");
  expect(JSON.parse(await exported(victim)).ledger[0]).toMatchObject({ itemId: "shark" });

  expect((await respondWithExport(contextAs("support"), killer)).status).toBe(403);
  expect((await respondWithExport({ ...app, session: null }, killer)).status).toBe(401);
  expect((await respondWithExport(contextAs("admin"), "nobody")).status).toBe(404);
});

test("after an erasure through the API and a new name, no answer or export has the old names or the notes", async () => {
  expect(naming(await everyAnswer())).toEqual(
    expect.arrayContaining([
      "support.death",
      "support.player",
      "audit.entries",
      "approvals.notes",
      "csv",
      "victimExport",
      "workerEvents",
    ]),
  );
  run(
    { type: "staff.erasePlayer", playerId: killer, ...byApi },
    { type: "player.join", playerId: killer, name: "Newt" },
  );

  expect(naming(await everyAnswer())).toEqual([]);
  for (const text of ["marrow", "quill"]) expect((await admin.support.search({ text })).players).toEqual([]);
  expect(await admin.support.player({ playerId: killer })).toMatchObject({ name: "Newt", formerNames: [] });
  expect((await admin.approvals.notes({ playerId: victim })).rows).toMatchObject([{ text: "Says [erased] lured her" }]);
  expect(app.staffDb.$client.prepare("select player_id from notes").pluck().all()).toEqual([victim]);
});

test("a note written after the erasure stays, and both files still verify", async () => {
  await admin.approvals.addNote(form({ playerId: killer, text: "Back again" }));
  expect((await admin.approvals.notes({ playerId: killer })).rows).toMatchObject([{ text: "Back again" }]);
  expect(verifyStaff(dataDir).problems).toEqual([]);
  expect(verifyWorld(db).problems.filter((problem) => /name|erase|audit/i.test(problem))).toEqual([]);
});

test("search says when more players match than it shows, and the list has them all", async () => {
  run(...Array.from({ length: 9 }, (_, n) => ({ type: "player.join", playerId: `m${n}`, name: `Old Mulé ${n}` })));
  expect(await admin.support.search({ text: "mule" })).toMatchObject({ players: { length: 8 }, morePlayers: true });
  expect((await admin.support.players({ name: "mule" })).rows).toHaveLength(9);
  expect((await admin.support.search({ text: "mule 3" })).morePlayers).toBe(false);
});
