import { tinyCatalog } from "@sexton/sim/testing";
import { findMember } from "@sexton/staff";
import { afterAll, expect, test } from "vitest";
import { openStoredFleet } from "../frame/testing";
import { respondWithExport } from "../personal/export";

const app = openStoredFleet(tinyCatalog(), ["alder", "birch", "cedar"]);
afterAll(() => app.close());

const [ada, lim, sam] = await Promise.all([
  app.signIn("admin", "Ada"),
  app.signIn("admin", "Lim", ["alder"]),
  app.signIn("support", "Sam", ["alder"]),
  app.signIn("support", "Both", ["alder", "birch"]),
  app.signIn("viewer", "Far", ["cedar"]),
]);
const of = (name) => ({ email: `${name}@example.com`, reason: "A test" });
const stored = (name) => findMember(app.staffDb, of(name).email);
const FORBIDDEN = { code: "FORBIDDEN" };

test.each([[null], [["birch"]], [["alder", "birch"]]])(
  "a limited admin can give nobody the worlds %j",
  async (worlds) => {
    const { staff } = lim.fleet;
    await expect(staff.setWorlds({ ...of("lim"), worlds })).rejects.toMatchObject(FORBIDDEN);
    await expect(staff.setWorlds({ ...of("sam"), worlds })).rejects.toMatchObject(FORBIDDEN);
    await expect(staff.add({ ...of("twin"), name: "Twin", role: "admin", worlds })).rejects.toMatchObject(FORBIDDEN);
    expect([stored("lim").worlds, stored("sam").worlds, stored("twin")]).toEqual([["alder"], ["alder"], undefined]);
  },
);

test.each(["ada", "both", "far", " ADA"])("a limited admin can't change %j, who has other worlds", async (name) => {
  const { staff } = lim.fleet;
  const before = stored(name);
  await expect(staff.resetPassword(of(name))).rejects.toMatchObject(FORBIDDEN);
  await expect(staff.setRole({ ...of(name), role: "developer" })).rejects.toMatchObject(FORBIDDEN);
  await expect(staff.setDisabled({ ...of(name), disabled: true })).rejects.toMatchObject(FORBIDDEN);
  await expect(staff.setWorlds({ ...of(name), worlds: ["alder"] })).rejects.toMatchObject(FORBIDDEN);
  expect(stored(name)).toEqual(before);
});

test("a limited admin sees those who share a world, and their new accounts get their worlds", async () => {
  await lim.fleet.staff.add({ ...of("new"), name: "New", role: "viewer" });
  await lim.fleet.staff.setRole({ ...of("new"), role: "support" });
  expect(stored("new")).toMatchObject({ role: "support", worlds: ["alder"] });
  expect((await lim.fleet.staff.members()).map(({ name }) => name)).toEqual(["Ada", "Both", "Lim", "New", "Sam"]);
});

test("a change of worlds holds at once for someone who is signed in", async () => {
  await ada.fleet.staff.setWorlds({ ...of("sam"), worlds: ["birch"] });
  await expect(sam.in("alder").world.map()).rejects.toMatchObject(FORBIDDEN);
  await expect(sam.in("birch").world.map()).resolves.toHaveProperty("areas");
  expect(await sam.in("alder").world.status()).toMatchObject({ world: null, fleet: { worldIds: ["birch"] } });
});

test("a limited admin's export of a player holds only their worlds, and is refused under another's address", async () => {
  for (const id of ["alder", "birch"]) app.tick(id, [{ type: "player.join", playerId: "p1", name: `Of ${id}` }]);
  const exported = await (await respondWithExport(await lim.context("alder"), "p1")).text();
  expect(exported).toContain("Of alder");
  expect(exported).not.toContain("birch");
  expect((await respondWithExport(await lim.context("birch"), "p1")).status).toBe(403);
});

test("a mistyped world is refused by name", async () => {
  await expect(ada.fleet.staff.setWorlds({ ...of("sam"), worlds: ["brich"] })).rejects.toThrow("no world named brich");
});
