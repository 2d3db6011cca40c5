import { existsSync } from "node:fs";
import { closingAfter, dataFiles, explainingProblems } from "@sexton/sqlite";
import { isFormat1 } from "../migrations/index.ts";
import { world } from "../schema/index.ts";
import type { WorldMeta } from "../world/meta.ts";
import { openWorldInAnyFormat } from "../world/open.ts";

/** Which world this is, and how far it has come. Its birth tells it from a new one with the same id. */
export type WorldStamp = Pick<WorldMeta, "worldId" | "createdAtMs" | "tick">;

/** Undefined until the world is in format 2, since its conversion needs the file to itself. */
export function readWorldStamp(dataDir: string): WorldStamp | undefined {
  const files = dataFiles(dataDir);
  if (existsSync(files.worldConversion)) return undefined;
  const { worldId, createdAtMs, tick } = world;
  return closingAfter(openWorldInAnyFormat(dataDir), (db) =>
    explainingProblems(files.world, () =>
      isFormat1(db) ? undefined : db.select({ worldId, createdAtMs, tick }).from(world).get(),
    ),
  );
}
