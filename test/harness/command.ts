// Runs the built `sexton` command as a user would.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "@sexton/sqlite";

const scratch = mkdtempSync(join(tmpdir(), "sexton-test-"));
const running = new Set<ChildProcess>();

/** Ends whatever is still running and removes every scratch folder. */
export function cleanUp(): void {
  for (const child of running) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
process.on("exit", cleanUp);

export const scratchDir = () => mkdtempSync(join(scratch, "dir-"));

/** The bundled world, with these files added or replaced. */
export function manifestsWith(files: Record<string, unknown>): string {
  const dir = scratchDir();
  cpSync(packagePath("world"), dir, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), JSON.stringify(content));
  return dir;
}

export interface SpawnOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
  nodeFlags?: string[];
  /** A built checkout to run, in place of this one. */
  checkout?: string;
  /** A command that runs the rest of its arguments, such as `unshare`. */
  under?: string[];
}

export interface SextonProcess {
  child: ChildProcess;
  output: { stdout: string; stderr: string };
  /** The exit code, or null after a signal. */
  exited: Promise<number | null>;
}

/** The developer's own settings are left out of its environment. */
export function spawnSexton(
  args: (string | number)[],
  { env, cwd, nodeFlags = [], checkout = packagePath(), under = [] }: SpawnOptions = {},
): SextonProcess {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SEXTON_|REDIS_URL$|NODE_OPTIONS$)/.test(name));
  const [program = "", ...rest] = [...under, process.execPath, ...nodeFlags, join(checkout, "dist", "sexton.js")];
  const child = spawn(program, [...rest, ...args.map(String)], {
    cwd,
    env: { ...Object.fromEntries(inherited), NODE_ENV: process.env.NODE_ENV, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  running.add(child);
  const exited = once(child, "close").then(() => {
    running.delete(child);
    return child.exitCode;
  });
  return { child, output, exited };
}

/** Runs a command to its end. */
export async function sexton(args: (string | number)[], options?: SpawnOptions) {
  const { output, exited } = spawnSexton(args, options);
  return { status: await exited, ...output };
}
