// How a command reaches a running world with the staff token.
import { existsSync } from "node:fs";
import { createClient, type SextonClient, type SextonError } from "@sexton/client";
import { openWorldInAnyFormat, readHead } from "@sexton/db";
import { UserError } from "@sexton/protocol";
import { closingAfter, dataFiles } from "@sexton/sqlite";
import { tokensOf } from "@sexton/worker";
import { Option } from "commander";
import { secretsFromEnvironment } from "./flags/environment.ts";
import { existingDataDirOf, type SharedFlags } from "./flags/shared.ts";
import { httpUrl } from "./flags/values.ts";

export interface StaffClientFlags extends SharedFlags {
  workerUrl: string;
}

export function workerUrlOption(description = "the running world's worker"): Option {
  return new Option("--worker-url <url>", description)
    .env("SEXTON_WORKER_URL")
    .argParser(httpUrl)
    .default("http://127.0.0.1:4600");
}

/** A client that tries nothing twice. `task`, such as "An import", starts the message if there is no token. */
export function staffClient(flags: StaffClientFlags, task: string): SextonClient {
  const dataDir = existingDataDirOf(flags);
  const { staffToken } = secretsFromEnvironment();
  // Checked first, because `tokensOf` would make new tokens, which the running worker doesn't know.
  if (!staffToken && !existsSync(dataFiles(dataDir).tokens)) {
    throw new UserError(`${task} needs the staff token: set SEXTON_STAFF_TOKEN, or name the world's --data.`);
  }
  const [token] = tokensOf("staff", { dataDir, staffToken });
  // A folder that is neither named nor the token's source may have nothing to do with this worker.
  const folderIsMeant = flags.data !== undefined || !staffToken;
  const world = flags.world ?? (folderIsMeant ? worldIdIn(dataDir) : undefined);
  return createClient({ url: flags.workerUrl, token, world, retry: false });
}

function worldIdIn(dataDir: string): string | undefined {
  if (!existsSync(dataFiles(dataDir).world)) return undefined;
  return closingAfter(openWorldInAnyFormat(dataDir), (db) => readHead(db).worldId);
}

export function describeFailure(error: SextonError): string {
  if (error.status === 401) return "The worker refused the staff token. Is --data that of this world?";
  if (error.code === "wrong_world") {
    return `${error.message}, so nothing was done. Check --worker-url against --data or --world.`;
  }
  return `${error.message}.`;
}
