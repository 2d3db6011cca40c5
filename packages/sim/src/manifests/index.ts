import { type Catalog, indexCatalog } from "../catalog/catalog.ts";
import { zoneAt } from "../catalog/zones.ts";
import { readAreas, readArenas } from "./areas.ts";
import { type ManifestFile, openManifests } from "./files.ts";
import { readItems } from "./items.ts";
import { readNodes } from "./nodes.ts";
import { readNpcs } from "./npcs.ts";
import { Problems } from "./problems.ts";
import { readResources } from "./resources.ts";
import { readRules } from "./rules.ts";

export { isManifestPath, MANIFEST_FOLDERS, type ManifestFile } from "./files.ts";
export { checkManifestSize, MAX_MANIFEST_BYTES } from "./limits.ts";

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

  const items = readItems(manifests.items);
  const npcs = readNpcs(manifests.npcs, items.ids);
  const resources = readResources(manifests.resources, items.ids);
  const areas = readAreas(manifests.areas);
  const catalog: Catalog = {
    rules: readRules(manifests.rules),
    items: [...items.listed, ...items.notes],
    npcs,
    resources: resources.definitions,
    // Arenas come first so that one wins over an area of the same size.
    areas: [...readArenas(manifests.arenas), ...areas.definitions],
    nodes: readNodes(areas.placements, resources.ids),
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
  const { x, z } = catalog.rules.respawnPosition;
  if (zoneAt(indexCatalog(catalog), { x, z }) === "SAFE_AREA") return;
  problems.warn(
    `respawnPosition (x ${x}, z ${z}) isn't in a safe area: set it in rules.json, or cover it with a safeZone in world-areas.json`,
  );
}
