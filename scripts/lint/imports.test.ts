import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fromRoot } from "../steps/processes.mjs";

const WRONG_WAY = {
  "packages/protocol/src/a.ts": "@sexton/sim",
  "packages/sim/src/a.ts": "@sexton/db",
  "packages/client/src/a.ts": "../../sim/src/index.ts",
  "packages/staff/src/a.ts": "@sexton/db/live",
  "packages/reader/src/a.ts": "drizzle-orm",
  "packages/fleet/src/a.ts": "@sexton/db",
  "apps/worker/src/a.ts": "@sexton/reader",
  "apps/console/src/frame/a.ts": "@sexton/db",
  "apps/console/src/live/a.ts": "../frame/root-router",
  "apps/console/src/ui/a.ts": "../live/cells",
  "apps/console/src/server/a.ts": "../support/router",
};
const CIRCLE = { "packages/db/src/one.ts": "./other.ts", "packages/db/src/other.ts": "./one.ts" };
const RIGHT_WAY = {
  "packages/sim/src/b.ts": "@sexton/protocol",
  "packages/db/src/b.ts": "drizzle-orm",
  "packages/reader/src/b.ts": "@sexton/db/live",
  "apps/console/src/frame/b.ts": "../live/router",
  "apps/console/src/live/b.ts": "../ui/table",
  "apps/console/src/ui/b.ts": "../server/permissions",
};

test("Biome refuses an import that runs the wrong way or in a circle, even of a type", () => {
  const dir = mkdtempSync(join(tmpdir(), "sexton-lint-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const path of ["biome.json", "scripts/lint"]) cpSync(fromRoot(path), join(dir, path), { recursive: true });
  for (const [path, source] of Object.entries({ ...WRONG_WAY, ...CIRCLE, ...RIGHT_WAY })) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(
      join(dir, path),
      `import type { Thing as Theirs } from "${source}";\nexport type Thing = Theirs[];\n`,
    );
  }

  const flags = ["--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(fromRoot("node_modules/.bin/biome"), ["lint", ...flags, "apps", "packages"], {
    cwd: dir,
    encoding: "utf8",
  });
  const refusedBy = (rule) =>
    [...stdout.matchAll(new RegExp(`/${rule},file=.*?((?:apps|packages)/[^,]+)`, "g"))].map(([, path]) => path).sort();
  expect(refusedBy("noRestrictedImports")).toEqual(Object.keys(WRONG_WAY).sort());
  expect(refusedBy("noImportCycles")).toEqual(Object.keys(CIRCLE).sort());
});
