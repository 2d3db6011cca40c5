import { tinyCatalog } from "@sexton/sim/testing";
import { searchStaffAudit } from "@sexton/staff";
import { queueWebhook } from "@sexton/staff/webhooks";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openStoredFleet } from "../frame/testing";

// Nothing in this file sends.
const app = openStoredFleet(tinyCatalog(), ["alder", "birch"]);
let ada: Awaited<ReturnType<typeof app.signIn>>["fleet"]["webhooks"];
let alan: typeof ada;
beforeAll(async () => {
  ada = (await app.signIn("admin", "Ada")).fleet.webhooks;
  alan = (await app.signIn("admin", "Alan", ["alder"])).fleet.webhooks;
});
afterAll(() => app.close());

const reason = "Wanted";
const events = ["audit.head"];
const settings = (name, worlds) => ({
  name,
  format: "standard",
  url: "https://a.example/hidden",
  events,
  worlds,
  reason,
});
const head = (worldId) =>
  queueWebhook(app.staffDb, { type: "audit.head", worldId, data: { chain: "world", head: "h", row: 1, hash: "h" } });
const worldsLogged = async (admin, endpoint) => (await admin.deliveries({ endpoint })).rows.map((row) => row.worldId);

test("an admin of some worlds can neither see nor touch an endpoint that hears of others", async () => {
  const { id } = await ada.add(settings("Everything", null));
  const own = await alan.add(settings("Alder"));
  for (const worldId of ["alder", "birch", null]) head(worldId);
  expect((await alan.endpoints()).map(({ name, worlds }) => [name, worlds])).toEqual([["Alder", ["alder"]]]);
  expect(await worldsLogged(alan)).toEqual(["alder"]);
  expect(await worldsLogged(alan, id)).toEqual([]);
  expect(await worldsLogged(ada, id)).toEqual([null, "birch", "alder"]);

  const deliveryId = (await ada.deliveries({ endpoint: id })).rows[0].id;
  for (const attempt of [
    () => alan.add(settings("Wide", null)),
    () => alan.change({ id: own.id, ...settings("Alder", ["alder", "birch"]) }),
    () => alan.change({ id, ...settings("Everything", ["alder"]) }),
    () => alan.rotateSecret({ id, reason }),
    () => alan.setPaused({ id, paused: true, reason }),
    () => alan.remove({ id, reason }),
    () => alan.test({ id }),
    () => alan.retry({ deliveryId }),
  ])
    await expect(attempt()).rejects.toMatchObject({ code: "FORBIDDEN" });

  await ada.change({ id, name: "Everything", events, worlds: ["alder"], reason });
  expect(await worldsLogged(alan, id)).toEqual(["alder"]);
});

test("each change is audited, and neither the address nor a secret is shown again", async () => {
  const { id, secret } = await ada.add(settings("Bot"));
  await expect(ada.add(settings("bot"))).rejects.toThrow("already named");
  await expect(ada.add(settings("Typo", ["aldre"]))).rejects.toThrow("no world named aldre");
  await ada.change({ id, name: "Bot", events, url: "https://b.example/hidden", reason });
  expect((await ada.rotateSecret({ id, reason })).secret).not.toBe(secret);
  await ada.test({ id });
  for (const paused of [true, true, false]) await ada.setPaused({ id, paused, reason });
  const shown = [await ada.endpoints(), await ada.deliveries({})];
  await ada.remove({ id, reason });

  const rows = searchStaffAudit(app.staffDb, { limit: 100 }).filter(({ details }) => details.endpoint === "Bot");
  expect(rows.map(({ action }) => action).toReversed()).toEqual(
    ["add", "change", "rotate", "test", "pause", "resume", "remove"].map((verb) => `webhook.${verb}`),
  );
  expect(rows[0]).toMatchObject({ actor: "Ada", reason, details: { address: "https://b.example/…" } });
  expect(JSON.stringify([rows, shown])).not.toMatch(/hidden|whsec_/);
});
