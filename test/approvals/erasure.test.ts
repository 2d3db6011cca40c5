import { expect, test } from "vitest";
import { STAFF, sexton } from "../harness/index.ts";
import { action, sharedRig, sharks } from "./rig.ts";

const rig = sharedRig();
const ERASED = /marrowgate|quillfeather|known cheat/i;
const run = (...args) => sexton([...args, "--data", rig.worker.dataDir]);
const get = async (path) => (await rig.worker.request("GET", path)).text();

test("an erased player's names leave the worker's routes, the exports and the replay, and the world stays whole", async () => {
  const playerId = "account-1";
  const fromMs = Date.now();
  await rig.worker.ok({ type: "player.join", playerId, name: "Marrowgate" });
  const { tick } = await rig.app.reader.world.status();
  const victim = await rig.die(2, { thief: playerId });
  const { window, totals } = await rig.ada.incidents.preview({ fromMs, toMs: Date.now(), zones: [] });
  const seen = { deaths: totals.included, value: totals.value };
  await rig.ada.incidents.start(action({ ...window, seen, reason: "Marrowgate's exploit" }));
  await rig.sendAll();
  await rig.sam.approvals.addNote(action({ playerId, text: "A known cheat" }));
  await expect(rig.ada.personal.erase(action({ playerId }))).rejects.toThrow(/is online/);
  await rig.worker.ok({ type: "player.leave", playerId }, { type: "player.rename", playerId, name: "Quillfeather" });
  const { commands } = JSON.parse((await run("export", playerId)).stdout);
  expect(commands[0]).toMatchObject({ command: { type: "player.join", name: "Marrowgate" }, result: { ok: true } });

  await rig.ada.personal.erase(action({ playerId, reason: "Asked by Quillfeather" }));

  const routes = [`/v1/players/${playerId}`, `/v1/deaths/${victim.deathId}`, "/v1/audit", "/v1/events?after=0"];
  for (const text of await Promise.all(routes.map(get))) {
    expect(text).toMatch(/erased/i);
    expect(text).not.toMatch(ERASED);
  }
  const stored = ["requests", "incidents", "notes"].map((table) =>
    rig.app.staffDb.$client.prepare(`select * from ${table}`).all(),
  );
  expect(stored).toMatchObject([[{ reason: "[erased]'s exploit" }], [{ reason: "[erased]'s exploit" }], []]);
  const printed = await Promise.all([
    run("export", playerId),
    run("export", victim.playerId),
    run("replay", "--player", playerId, "--until", tick),
    run("replay"),
    run("verify"),
  ]);
  for (const { status, stdout, stderr } of printed) {
    expect(status, stderr).toBe(0);
    expect(stdout).not.toMatch(ERASED);
  }
});

test("a request that is unanswered at an erasure is still delivered once, and then loses the name", async () => {
  const { playerId, deathId } = await rig.die(2);
  await rig.worker.ok({ type: "player.leave", playerId }, { type: "player.rename", playerId, name: "Thistledown" });
  rig.line.cut = "answers";
  const asked = action({ deathId, items: sharks(2), maxMinted: [], reason: "Thistledown lagged" });
  const { id } = await rig.sam.approvals.restore(asked);
  await rig.worker.ok({ type: "staff.erasePlayer", playerId, ...STAFF });
  expect(await rig.sam.approvals.request({ id })).toMatchObject({ state: "sending", playerName: "Erased player" });

  rig.line.cut = undefined;
  await rig.sendAll();
  expect(await rig.sam.approvals.request({ id })).toMatchObject({ state: "delivered", reason: "[erased] lagged" });
  expect(rig.held(playerId)).toBe(2);
});
