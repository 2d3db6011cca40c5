import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROLES } from "@sexton/staff";
import { afterAll, expect, test } from "vitest";
import { appRouter } from "./root-router";
import { openTestConsole, openTestFleet } from "./testing";

// Beside each router, access.json says who may call each of its procedures, apart from the permission table.
// "outsider" marks those about no one world, which are open to a member whatever worlds they are limited to.
const source = join(import.meta.dirname, "..");
const expected = Object.assign(
  {},
  ...readdirSync(source)
    .map((folder) => join(source, folder, "access.json"))
    .filter(existsSync)
    .map((file) => JSON.parse(readFileSync(file, "utf8"))),
);
// Signing out comes last, since it ends the session that the others need.
const paths = Object.keys(appRouter._def.procedures).sort(
  (a, b) => (a === "session.signOut") - (b === "session.signOut"),
);

const app = openTestConsole();
const touched = new Set();
/** A world that notes each use of its reader or its worker. */
const watched = (id) => ({
  id,
  get reader() {
    touched.add(id);
    return app.reader;
  },
  get worker() {
    touched.add(id);
    return app.worker;
  },
});
const fleet = openTestFleet([watched("alder"), watched("birch")]);
afterAll(() => {
  app.close();
  fleet.close();
});

async function outcomeOf(caller, path, input = undefined) {
  const call = path.split(".").reduce((router, name) => router[name], caller);
  const error = await call(input).then(
    () => undefined,
    (error) => error,
  );
  if (error?.message.includes("has several worlds")) return "names no world";
  return error?.code === "UNAUTHORIZED" || error?.code === "FORBIDDEN" ? error.code : "let by";
}

test("every procedure is listed in an access.json, and nothing else is", () => {
  expect(Object.keys(expected).sort()).toEqual(paths.toSorted());
});

test.each(["anonymous", ...ROLES])("%s gets past the guard of just the procedures listed for it", async (who) => {
  const caller = who === "anonymous" ? app.anonymous : await app.callerFor(who);
  const refusal = who === "anonymous" ? "UNAUTHORIZED" : "FORBIDDEN";
  for (const path of paths) {
    // No input is sent. The guard runs before the input is read, so any other outcome means that it let us by.
    expect.soft(await outcomeOf(caller, path), path).toBe(expected[path]?.includes(who) ? "let by" : refusal);
  }
});

test.each(ROLES)("%s, limited to one world, is kept from another, by every procedure", async (role) => {
  const member = await fleet.signIn(role, role, ["alder"]);
  // Enough for most procedures about several worlds to run, and to name the wrong one if they take a world.
  const input = { playerId: "ada", query: "ada", text: "ada", id: 1, worldId: "birch", world: "birch" };
  touched.clear();
  for (const path of paths) {
    const isOpen = expected[path]?.includes(role) && expected[path].includes("outsider");
    if (path !== "session.signOut") await outcomeOf(member.in("birch"), path, input);
    // One that is open may still refuse the other world, when it narrows its answer to the world that is named.
    expect
      .soft(await outcomeOf(member.in(isOpen ? "alder" : "birch"), path), path)
      .toBe(isOpen ? "let by" : "FORBIDDEN");
    expect.soft(touched.delete("birch"), `${path} used the other world`).toBe(false);
  }
  expect(touched).toContain("alder");
});

test("with several worlds, no procedure picks one for a request that names none", async () => {
  const [admin, limited] = [await fleet.signIn("admin", "Ada"), await fleet.signIn("admin", "Lim", ["alder"])];
  for (const path of paths.filter((path) => !expected[path]?.includes("outsider"))) {
    // What is refused to a limited admin in their own world is about the whole fleet.
    const isOfOneWorld = (await outcomeOf(limited.in("alder"), path)) === "let by";
    expect.soft(await outcomeOf(admin.fleet, path), path).toBe(isOfOneWorld ? "names no world" : "let by");
    expect.soft(await outcomeOf(limited.fleet, path), path).toBe(isOfOneWorld ? "names no world" : "FORBIDDEN");
  }
});
