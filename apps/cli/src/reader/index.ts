import { existsSync } from "node:fs";
import { WorldFile } from "@sexton/reader";
import { dataFiles } from "@sexton/sqlite";
import { listen, tokenChecker, tokensOf } from "@sexton/worker";
import type { Logger } from "pino";
import { createReaderApp } from "./app.ts";

export interface ReaderSettings {
  dataDir: string;
  host: string;
  /** 0 takes any free port. */
  port: number;
  worldId?: string;
  /** One token, or several with commas between. By default, the data folder's. */
  staffToken?: string;
}

export interface RunningReader {
  url: string;
  stop(): Promise<void>;
}

/** Writes nothing to the data folder, which may not exist yet, or may be waiting empty for a restore. */
export async function startReader(settings: ReaderSettings, log: Logger): Promise<RunningReader> {
  const { dataDir, host, port, worldId } = settings;
  // A bad token is refused now, rather than at each question.
  const atStart = checkerOf(settings);
  const isStaffToken = (presented: string) => {
    const check = settings.staffToken ? atStart : checkerOf(settings);
    return check?.(presented) !== undefined;
  };
  const worldFile = new WorldFile(dataDir);
  const app = createReaderApp({ worldFile, expectedWorldId: worldId, isStaffToken, log });
  const server = await listen(host, port, app, "reader");
  return {
    url: server.url,
    async stop() {
      await server.close();
      worldFile.close();
    },
  };
}

/** The folder's tokens must be read each time, since the worker makes them, and makes new ones after a restore. */
function checkerOf({ dataDir, staffToken }: ReaderSettings) {
  if (!staffToken && !existsSync(dataFiles(dataDir).tokens)) return undefined;
  const staff = tokensOf("staff", { dataDir, staffToken });
  return tokenChecker({ game: staff, staff });
}
