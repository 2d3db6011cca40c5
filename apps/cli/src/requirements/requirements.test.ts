import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "@sexton/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { checkNode, OLDEST_NODE } from "./node.mjs";
import { checkSqlite } from "./sqlite.mjs";

const readJson = (name) => JSON.parse(readFileSync(packagePath(name), "utf8"));

/** A copy of better-sqlite3 that has no binary, or a file of `binary` in its place. */
function sqliteWith(binary) {
  const folder = mkdtempSync(join(tmpdir(), "sexton-sqlite-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of ["lib", "package.json"]) {
    cpSync(packagePath(`node_modules/better-sqlite3/${name}`), join(folder, name), { recursive: true });
  }
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"));
  mkdirSync(join(folder, "build/Release"), { recursive: true });
  if (binary) writeFileSync(join(folder, "build/Release/better_sqlite3.node"), binary);
  return folder;
}

test("a Node older than package.json allows is told which it needs", () => {
  expect(readJson("package.json").engines.node).toBe(`>=${OLDEST_NODE}`);
  for (const version of ["18.20.5", "20.9.0", "20.18.3"]) expect(checkNode(version)).toContain("needs Node 20.19");
  for (const version of ["20.19.0", "22.1.0", "100.0.0"]) expect(checkNode(version)).toBeUndefined();
});

test("every install script is allowed or denied by name, since npm 12 skips the rest", () => {
  const withScripts = Object.entries(readJson("package-lock.json").packages)
    .filter(([path, { hasInstallScript }]) => path && hasInstallScript)
    .map(([path]) => path.split("node_modules/").at(-1));
  const { allowScripts } = readJson("package.json");
  expect(new Set(Object.keys(allowScripts))).toEqual(new Set(withScripts));
  expect(allowScripts["better-sqlite3"]).toBe(true);
});

test("the SQLite that is installed passes", () => {
  expect(checkSqlite()).toBeUndefined();
});

test("an unbuilt SQLite gets the commands that build it, and a compiler is named only where one is needed", () => {
  expect(checkSqlite(sqliteWith(), "22.22.3")).toMatch(/isn't built.*approve-scripts.*npm rebuild/s);
  expect(checkSqlite(sqliteWith(), "22.22.3")).not.toContain("compiler");
  expect(checkSqlite(sqliteWith(), "26.10.0")).toContain("C++ compiler");
});

test("a binary that removes clean-up hooks is refused unloaded, on Node 24 alone", () => {
  const folder = sqliteWith("_ZN4node28RemoveEnvironmentCleanupHookE");
  expect(checkSqlite(folder, "24.19.0")).toContain("abort");
  expect(checkSqlite(folder, "26.10.0")).toMatch(/doesn't load on Node 26.*npm rebuild/s);
});
