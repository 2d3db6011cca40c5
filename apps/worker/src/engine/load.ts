import { randomInt } from "node:crypto";
import {
  adoptCatalog,
  type ConversionProgress,
  openWorldWriter,
  packCheckpoint,
  readCatalog,
  readMeta,
  readState,
  saveCheckpoint,
  saveJournal,
  type WorldWriter,
  whileStarting,
} from "@sexton/db";
import { UserError } from "@sexton/protocol";
import { type Catalog, carryRetiredItems, createWorld, start, type World } from "@sexton/sim";
import { type Db, explainingProblems, writeTogether } from "@sexton/sqlite";

const RETIRED_ITEMS_NAMED = 10;

export interface LoadOptions {
  dataDir: string;
  catalog: Catalog;
  worldId?: string;
  seed?: number;
  /** Whether demo players will run in it. */
  demo?: boolean;
  timeMs?: number;
  /** Hears how the conversion of a format 1 world is getting on. */
  onProgress?: ConversionProgress;
}

export interface LoadedWorld extends WorldWriter {
  world: World;
  warnings: string[];
}

/** Opens or makes a folder's world, puts it on these manifests, and stores the start with its checkpoint. */
export function loadWorld({
  dataDir,
  catalog,
  worldId,
  seed,
  demo = false,
  timeMs = Date.now(),
  onProgress,
}: LoadOptions): LoadedWorld {
  const ifNew = {
    worldId: worldId ?? (demo ? "demo" : "main"),
    seed: seed ?? randomInt(2 ** 32),
    demo,
    catalog,
    timeMs,
  };
  const { db, close } = openWorldWriter(dataDir, ifNew, onProgress);
  try {
    return explainingProblems(db.$client.name, () => {
      const stored = readMeta(db);
      if (worldId !== undefined && worldId !== stored.worldId) {
        throw new UserError(
          `${dataDir} holds the world "${stored.worldId}", not "${worldId}". Give each world its own --data.`,
        );
      }
      if (demo && !stored.demo) {
        throw new UserError(
          `${dataDir} holds a real world, so demo players are refused. Use --demo 0, or another --data.`,
        );
      }
      const merged = carryRetiredItems(catalog, readCatalog(db));
      const world = whileStarting(db, () => startWorld(db, merged, timeMs));
      return { db, close, world, warnings: retirementWarnings(merged) };
    });
  } catch (error) {
    close();
    throw error;
  }
}

function startWorld(db: Db, catalog: Catalog, timeMs: number): World {
  const state = readState(db);
  return writeTogether(db, () => {
    saveCheckpoint(db, packCheckpoint(state, { reason: "start", timeMs, catalogId: adoptCatalog(db, catalog) }));
    const world = createWorld(catalog, state);
    world.timeMs = timeMs;
    saveJournal(db, world, start(world));
    return world;
  });
}

function retirementWarnings({ items }: Catalog): string[] {
  const ids = items.filter((item) => item.retired && !item.noteOf).map((item) => item.id);
  if (ids.length === 0) return [];
  const more = ids.length > RETIRED_ITEMS_NAMED ? ` and ${ids.length - RETIRED_ITEMS_NAMED} more` : "";
  const named = ids.slice(0, RETIRED_ITEMS_NAMED).join(", ");
  return [
    `Items that were removed from the manifests, or came from another world, stay wherever they are held, as last defined: ${named}${more}`,
  ];
}
