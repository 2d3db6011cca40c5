import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isWorkerScope, SCOPES } from "@sexton/protocol";
import { ROLES } from "@sexton/staff";
import { revokeKey } from "@sexton/staff/keys";
import { afterAll, expect, test } from "vitest";
import { createHelpDesk } from "../help-desk/app";
import scopesOf from "../help-desk/scopes.json";
import { openTestHelpDesk } from "../help-desk/testing";
import { createContext } from "../server/context";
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

// help-desk/scopes.json says which scopes may call each route of the help-desk API, apart from the routes' definitions.
const routes = Object.keys(scopesOf);
const needsNoKey = (route) => scopesOf[route].includes("anyone");
const desks = { "one world": openTestHelpDesk(app), "a fleet": openTestHelpDesk(fleet) };

/** With input that is good enough for the route to run. */
async function routeOutcomeOf(desk, route, headers, worldId = "alder") {
  const [method, template] = route.split(" ");
  const path = `${template.replace(":worldId", worldId).replaceAll(/:\w+/g, "1")}?query=ada`;
  const subject = route.endsWith("restores") ? { deathId: "1" } : { playerId: "1" };
  const body = { ...subject, items: [{ itemId: "shark", quantity: 1 }], reason: "Lag", ticket: "1" };
  const sent = { ...headers, "Idempotency-Key": "1" };
  const answer = await desk.call(method, path, sent, method === "POST" ? body : undefined);
  return answer.status === 401 || answer.status === 403 ? answer.body.code : "let by";
}

test("every route is listed in scopes.json and in the OpenAPI document, with the same scopes", async () => {
  const served = createHelpDesk(app).routes.map(({ method, path }) => `${method} ${path}`);
  expect([...new Set(served)].sort()).toEqual(["ALL /*", ...routes].sort());

  const { body: document } = await desks["one world"].call("GET", "/api/v1/openapi.json");
  const documented = Object.entries(document.paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, { security }]) => [
      `${method.toUpperCase()} ${path.replaceAll(/{(\w+)}/g, ":$1")}`,
      security.flatMap(({ key }) => key),
    ]),
  );
  expect({ ...Object.fromEntries(documented), "GET /api/v1/openapi.json": ["anyone"] }).toEqual(scopesOf);
});

test.each(Object.keys(SCOPES))("the scope %s gets past the guard of just the routes listed for it", async (scope) => {
  const refusal = isWorkerScope(scope) ? "unauthorized" : "missing_scope";
  for (const desk of Object.values(desks)) {
    const { headers } = desk.addKey({ scopes: [scope] });
    for (const route of routes) {
      const isListed = needsNoKey(route) || scopesOf[route].includes(scope);
      expect.soft(await routeOutcomeOf(desk, route, headers), route).toBe(isListed ? "let by" : refusal);
    }
  }
});

test("no route lets by a revoked, expired or made-up key, the staff token or an admin's cookie", async () => {
  const desk = desks["a fleet"];
  const revoked = desk.addKey();
  expect(await routeOutcomeOf(desk, "GET /api/v1/key", revoked.headers)).toBe("let by");
  revokeKey(fleet.staffDb, revoked.key.id, { actor: "Ada" });
  const { visitor, session } = await (await fleet.signIn("admin", "Cookie")).context();
  expect(session.member.role).toBe("admin");
  const callers = {
    revoked: revoked.headers,
    expired: desk.addKey({ expiresAtMs: 1 }).headers,
    madeUp: { authorization: `${desk.addKey().headers.authorization}x` },
    staffToken: { authorization: `Bearer ${fleet.settings.staffToken}` },
    cookie: { cookie: visitor.headers.get("cookie") },
    nobody: {},
  };
  for (const [who, headers] of Object.entries(callers)) {
    for (const route of routes) {
      const outcome = await routeOutcomeOf(desk, route, headers);
      expect.soft(outcome, `${who}: ${route}`).toBe(needsNoKey(route) ? "let by" : "unauthorized");
    }
  }
});

test("a key that is limited to one world is kept from another, by every route", async () => {
  const desk = desks["a fleet"];
  const { headers } = desk.addKey({ worlds: ["alder"] });
  touched.clear();
  for (const route of routes) {
    const outcome = await routeOutcomeOf(desk, route, headers, "birch");
    expect.soft(outcome, route).toBe(route.includes(":worldId") ? "world_not_allowed" : "let by");
    expect.soft(await routeOutcomeOf(desk, route, headers, "alder"), route).toBe("let by");
    expect.soft(touched.delete("birch"), `${route} used the other world`).toBe(false);
  }
  expect(touched).toContain("alder");
});

test("a key with every scope gets past the guard of no procedure that needs a member", async () => {
  const { headers } = desks["one world"].addKey();
  const caller = appRouter.createCaller(() => createContext(app, new Headers(headers)));
  for (const path of paths.filter((path) => !expected[path]?.includes("anonymous")))
    expect.soft(await outcomeOf(caller, path), path).toBe("UNAUTHORIZED");
});
