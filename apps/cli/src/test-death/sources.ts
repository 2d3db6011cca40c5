// What a test death takes from disk: the rules, and a real player's loadout.
import { existsSync } from "node:fs";
import { closingAfter, dataFiles, openWorldReader, readCatalog, readPlayer, readTogether, UserError } from "@sexton/db";
import { type CatalogIndex, indexCatalog, type Loadout, loadoutOf, playerView } from "@sexton/sim";
import { loadManifests } from "@sexton/worker";
import { existingDataDirOf, manifestsDirOf, type SharedFlags } from "../flags/shared.ts";

/** `source` says, for a person, where the catalog came from. */
export function catalogFor(flags: SharedFlags): { catalog: CatalogIndex; source: string } {
  const dataDir = existingDataDirOf(flags);
  if (flags.manifests === undefined && (flags.data !== undefined || existsSync(dataFiles(dataDir).world))) {
    const stored = closingAfter(openWorldReader(dataDir), (db) => readCatalog(db));
    return { catalog: indexCatalog(stored), source: `the manifests stored in ${dataDir}` };
  }
  const source = flags.manifests === undefined ? "the bundled world" : `the manifests in ${flags.manifests}`;
  return { catalog: indexCatalog(loadManifests(manifestsDirOf(flags)).catalog), source };
}

export function storedLoadout(flags: SharedFlags, playerId: string): Loadout {
  const dataDir = existingDataDirOf(flags);
  const player = closingAfter(openWorldReader(dataDir), (db) => readTogether(db, () => readPlayer(db, playerId)));
  if (!player) throw new UserError(`There is no player ${JSON.stringify(playerId)} in ${dataDir}.`);
  return loadoutOf(playerView(player, []));
}
