import { type Catalog, indexCatalog, zoneAt } from "@sexton/sim";
import { readAreas, readArenas } from "./areas.ts";
import type { ManifestFile } from "./encoding.ts";
import { openManifests } from "./files.ts";
import { readItems } from "./items.ts";
import { readLootTables } from "./loot-tables.ts";
import { readNodes } from "./nodes.ts";
import { readNpcs } from "./npcs.ts";
import { Problems } from "./problems.ts";
import { readResources } from "./resources.ts";
import { readRules } from "./rules.ts";

export { encodingOf, foreignFormatOf, type ManifestFile } from "./encoding.ts";
export { isInItemSubfolder, isManifestPath, MANIFEST_FOLDERS } from "./layout.ts";
export { ByteBudget, checkManifestSize, MAX_MANIFEST_BYTES } from "./limits.ts";

/** How many of each the files define, so without bank notes and arena squares. */
export interface ManifestCounts {
  items: number;
  npcs: number;
  resources: number;
  areas: number;
}

export type ManifestReport =
  | { ok: true; catalog: Catalog; counts: ManifestCounts; warnings: string[] }
  | { ok: false; errors: string[]; warnings: string[] };

/** Loads a game's manifests into a catalog, or reports everything that is wrong with them. Never throws. */
export function parseManifests(files: readonly ManifestFile[]): ManifestReport {
  const problems = new Problems();
  const manifests = openManifests(files, problems);

  const items = readItems(manifests.items, manifests.itemsInSubfolders, problems);
  const npcs = readNpcs(manifests.npcs, items.ids);
  const lootTables = readLootTables(manifests.openLootTables, npcs, items.ids, problems);
  const resources = readResources(manifests.resources, items.ids);
  const rules = readRules(manifests.rules);
  const areas = readAreas(manifests.areas, rules.worldBounds);
  const catalog: Catalog = {
    rules,
    items: [...items.listed, ...items.notes],
    npcs: npcs.map(({ loot }) => loot),
    ...(lootTables.length > 0 && { lootTables }),
    resources: resources.definitions,
    // Arenas come first so that one wins over an area of the same size.
    areas: [...readArenas(manifests.arenas, rules.worldBounds), ...areas.definitions],
    nodes: readNodes(areas.placements, resources.ids, rules.worldBounds),
  };

  if (!problems.hasErrors) checkWhole(catalog, problems);
  const { errors, warnings } = problems.report();
  if (errors.length > 0) return { ok: false, errors, warnings };
  const counts = {
    items: items.listed.length,
    npcs: npcs.length,
    resources: resources.definitions.length,
    areas: areas.definitions.length,
  };
  return { ok: true, catalog, counts, warnings };
}

function checkWhole(catalog: Catalog, problems: Problems): void {
  if (catalog.items.length === 0) problems.error("No items are defined: list them in items.json or in items/*.json");
  const { x, z, layer } = catalog.rules.respawnPosition;
  if (zoneAt(indexCatalog(catalog), { x, z, layer }) === "SAFE_AREA") return;
  problems.warn(
    `respawnPosition (x ${x}, z ${z}) isn't in a safe area: set it in rules.json, or cover it with a safeZone in world-areas.json`,
  );
}
