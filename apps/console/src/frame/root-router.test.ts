import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROLES } from "@sexton/staff";
import { afterAll, expect, test } from "vitest";
import { appRouter } from "./root-router";
import { openTestConsole } from "./testing";

// Beside each router, access.json says who may call each of its procedures, apart from the permission table.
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
afterAll(() => app.close());

test("every procedure is listed in an access.json, and nothing else is", () => {
  expect(Object.keys(expected).sort()).toEqual(paths.toSorted());
});

test.each(["anonymous", ...ROLES])("%s gets past the guard of just the procedures listed for it", async (who) => {
  const caller = who === "anonymous" ? app.anonymous : await app.callerFor(who);
  const refusal = who === "anonymous" ? "UNAUTHORIZED" : "FORBIDDEN";
  for (const path of paths) {
    // No input is sent. The guard runs before the input is read, so any other outcome means that it let us by.
    const call = path.split(".").reduce((router, name) => router[name], caller);
    const code = await call().then(
      () => "OK",
      (error) => error.code,
    );
    const outcome = code === "UNAUTHORIZED" || code === "FORBIDDEN" ? code : "let by";
    expect.soft(outcome, path).toBe(expected[path]?.includes(who) ? "let by" : refusal);
  }
});
