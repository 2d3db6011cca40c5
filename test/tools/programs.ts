import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { findProgram } from "../../scripts/steps/programs.mjs";

/** Suites skip themselves without their program; `npm test` says which, and fails in CI. */
export const has = (...programs: string[]) => programs.every((program) => findProgram(program) !== undefined);

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = server.address();
  await once(server.close(), "close");
  if (typeof address !== "object" || address === null) throw new Error("The system gave no port");
  return address.port;
}

/** Resolves once the server has printed `readyText`. */
export function startServer(program: string, args: string[], readyText: string): Promise<ChildProcess> {
  const child = spawn(findProgram(program) ?? program, args);
  return new Promise((resolve, reject) => {
    let output = "";
    const collect = (chunk: Buffer) => {
      output += chunk;
      if (output.includes(readyText)) resolve(child);
    };
    child.stdout.on("data", collect);
    child.stderr.on("data", collect);
    child.on("error", reject).on("exit", () => reject(new Error(`${program} did not start:\n${output}`)));
  });
}

/** SIGKILL, because a frozen process takes no other signal. */
export async function killServer(child: ChildProcess | undefined): Promise<void> {
  if (child?.kill("SIGKILL")) await once(child, "exit");
}
