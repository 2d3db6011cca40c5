// The released commit, built beside this checkout so that each ratio between them comes from one run.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { packagePath } from "@sexton/sqlite";
import { progress } from "./report.ts";

const RELEASED_COMMIT = "fff822c";

export interface Build {
  checkout: string;
}

/** The build writes this file last. */
const isBuilt = (checkout: string) => existsSync(join(checkout, "dist", ".sources"));

export function findBuilds(released: string | false | undefined): Build[] {
  const ours = { checkout: packagePath() };
  if (released === false) return [ours];
  if (released !== undefined && !isBuilt(released))
    throw new Error(`${released} is not a built checkout. Run \`npm ci && npm run build:server\` there`);
  const checkout = released === undefined ? buildFromGit() : resolve(released);
  return checkout ? [ours, { checkout }] : [ours];
}

function buildFromGit(): string | undefined {
  const checkout = packagePath(".bench", RELEASED_COMMIT);
  if (isBuilt(checkout)) return checkout;
  const archive = spawnSync("git", ["archive", RELEASED_COMMIT], { cwd: packagePath(), maxBuffer: 2 ** 30 });
  if (archive.status !== 0) {
    progress(`git can't give the released commit ${RELEASED_COMMIT} here, so there are no ratios to it`);
    return undefined;
  }
  progress(`building the released commit in ${checkout}, which is done once`);
  rmSync(checkout, { recursive: true, force: true });
  mkdirSync(checkout, { recursive: true });
  execFileSync("tar", ["-x"], { cwd: checkout, input: archive.stdout });
  // It installs what is in its own lockfile. Left with ours, npm's variables would point it at this checkout.
  const env = { ...process.env, INIT_CWD: checkout, npm_config_local_prefix: undefined };
  for (const args of [
    ["ci", "--include=dev", "--no-audit", "--no-fund"],
    ["run", "build:server"],
  ])
    execFileSync("npm", args, { cwd: checkout, env, stdio: ["ignore", process.stderr, process.stderr] });
  return checkout;
}
