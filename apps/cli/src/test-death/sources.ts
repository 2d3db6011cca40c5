// What a test death takes from disk: the rules, and a real player's loadout.
import { existsSync } from "node:fs";
import { openWorldInAnyFormat, readCatalog, readPlayer } from "@sexton/db";
import { loadManifests } from "@sexton/manifests/folder";
import { UserError } from "@sexton/protocol";
import { type CatalogIndex, indexCatalog, type Loadout, loadoutOf, playerView, type Rules } from "@sexton/sim";
import { closingAfter, dataFiles, readTogether } from "@sexton/sqlite";
import { existingDataDirOf, manifestsDirOf, type SharedFlags } from "../flags/shared.ts";
import { readingWorld } from "../reading-world.ts";

/** `source` says, for a person, where the catalog came from. */
export function catalogFor(flags: SharedFlags): { catalog: CatalogIndex; source: string } {
  const dataDir = existingDataDirOf(flags);
  if (flags.manifests === undefined && (flags.data !== undefined || existsSync(dataFiles(dataDir).world))) {
    const stored = closingAfter(openWorldInAnyFormat(dataDir), (db) => readCatalog(db));
    return { catalog: indexCatalog(stored), source: `the manifests stored in ${dataDir}` };
  }
  const source = flags.manifests === undefined ? "the bundled world" : `the manifests in ${flags.manifests}`;
  return { catalog: indexCatalog(loadManifests(manifestsDirOf(flags)).catalog), source };
}

export function storedLoadout(flags: SharedFlags, playerId: string, rules: Rules): Loadout {
  const dataDir = existingDataDirOf(flags);
  const player = readingWorld(dataDir, (db) => readTogether(db, () => readPlayer(db, playerId)));
  if (!player) throw new UserError(`There is no player ${JSON.stringify(playerId)} in ${dataDir}.`);
  return loadoutOf(playerView(player, [], rules), rules);
}
