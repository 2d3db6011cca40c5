import { readDeath, readGravestone, readPile } from "@sexton/db";
import {
  listGravestones,
  listNodes,
  listOpenLocks,
  listPiles,
  readGravestoneRemoval,
  readTickTime,
} from "@sexton/db/live";
import { foldName, parseTileKey, ZONE_TYPES } from "@sexton/protocol";
import { areaAt, type CatalogIndex, priced } from "@sexton/sim";
import { z } from "zod";
import { notFound, question, router } from "../question.ts";
import { extent, layers, markers } from "./map.ts";
import { overview } from "./overview.ts";
import { pileHistory } from "./pile-history.ts";
import { placeOf, viewGravestone, viewLock, viewNode, viewPile, viewStack } from "./views.ts";

const search = z.string().trim().max(128).optional();
const list = z.object({ cursor: z.string().max(200).optional() });

function itemIdsMatching({ items }: CatalogIndex, text: string): string[] {
  const wanted = foldName(text);
  return [...items.values()]
    .filter(({ id, name }) => id === text || foldName(name).includes(wanted))
    .map(({ id }) => id);
}

export const liveRouter = router({
  overview,
  markers,
  layers,
  extent,
  pileHistory,

  locks: question(
    list.extend({
      player: search,
      zoneType: z.enum(ZONE_TYPES).optional(),
      stage: z.enum(["dead", "gravestone", "ground"]).optional(),
    }),
    (world, input) => {
      const page = listOpenLocks(world.db, input);
      return { ...page, rows: page.rows.map((death) => viewLock(world, death)) };
    },
  ),

  lock: question(z.object({ deathId: z.string() }), (world, { deathId }) => {
    const death = readDeath(world.db, deathId) ?? notFound(`There is no death ${deathId}.`);
    const { keptItems, clearedTick } =
      death.lock ?? notFound(`${deathId} was in a duel or the arena, so it has no lock.`);
    const cleared = clearedTick === null ? null : { tick: clearedTick, timeMs: readTickTime(world.db, clearedTick) };
    return { ...viewLock(world, death), kept: priced(keptItems, death.carried), cleared };
  }),

  gravestones: question(list.extend({ player: search }), (world, input) => {
    const page = listGravestones(world.db, input);
    return { ...page, rows: page.rows.map((gravestone) => viewGravestone(world, gravestone)) };
  }),

  gravestone: question(z.object({ gravestoneId: z.string() }), (world, { gravestoneId }) => {
    const gravestone = readGravestone(world.db, gravestoneId) ?? notFound(`There is no gravestone ${gravestoneId}.`);
    const removal = readGravestoneRemoval(world.db, gravestoneId);
    return {
      ...viewGravestone(world, gravestone),
      spawnedMs: readTickTime(world.db, gravestone.spawnedTick),
      removal: removal && { ...removal, timeMs: readTickTime(world.db, removal.tick) },
    };
  }),

  piles: question(
    list.extend({
      item: search,
      holding: z.enum(["death", "protected"]).optional(),
      land: z.enum(["mapped", "unmapped"]).optional(),
    }),
    (world, { item, land, ...query }) => {
      const page = listPiles(world.db, {
        ...query,
        where: land && ((centre) => (areaAt(world.catalog, centre) ? "mapped" : "unmapped") === land),
        itemIds: item ? itemIdsMatching(world.catalog, item) : undefined,
      });
      return { ...page, rows: page.rows.map((tile) => viewPile(world, tile)) };
    },
  ),

  pile: question(z.object({ tileKey: z.string() }), (world, { tileKey }) => {
    const tile =
      parseTileKey(tileKey) ??
      notFound(`${tileKey} is not a tile. A tile is written x_z, such as 12_-40, or x_z@layer.`);
    const place = placeOf(world, { ...tile, x: tile.x + 0.5, z: tile.z + 0.5 });
    const newestFirst = readPile(world.db, place.tileKey).sort((a, b) => b.serial - a.serial);
    return { place, stacks: newestFirst.map((stack) => viewStack(world, stack)) };
  }),

  nodes: question(
    list.extend({
      nodeId: z.string().optional(),
      resourceId: z.string().optional(),
      state: z.enum(["available", "depleted"]).optional(),
    }),
    (world, input) => {
      const page = listNodes(world.db, input);
      return { ...page, rows: page.rows.map((node) => viewNode(world, node)) };
    },
  ),

  resourceKinds: question(z.void(), ({ catalog }) =>
    [...catalog.resources.values()].map(({ id, name }) => ({ id, name })),
  ),
});
