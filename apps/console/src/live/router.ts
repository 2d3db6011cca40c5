import { readDeath, readGravestone, readPile } from "@sexton/db";
import {
  listGravestones,
  listNodes,
  listOpenLocks,
  listPiles,
  readGravestoneRemoval,
  readTickTime,
} from "@sexton/db/live";
import { type CatalogIndex, idSchema, msToTicks, ZONE_TYPES } from "@sexton/sim";
import { z } from "zod";
import { notFound } from "../server/errors";
import { actionInput, sendStaffCommand } from "../server/staff-command";
import { procedure, router } from "../server/trpc";
import { readWorld } from "../server/world";
import { nameDeathItems, placeOf, viewGravestone, viewLock, viewNode, viewPile, viewStack } from "./views";

const MINUTES = "Give a whole number of minutes, from 1 to 10,080 (a week).";

const TILE_KEY = /^(-?\d{1,5})_(-?\d{1,5})$/;

const search = z.string().trim().max(128).optional();
const list = z.object({ cursor: z.string().max(200).optional() });

function itemIdsMatching({ items }: CatalogIndex, text: string): string[] {
  const wanted = text.toLowerCase();
  return [...items.values()]
    .filter(({ id, name }) => id === text || name.toLowerCase().includes(wanted))
    .map(({ id }) => id);
}

export const liveRouter = router({
  locks: procedure("read")
    .input(
      list.extend({
        player: search,
        zoneType: z.enum(ZONE_TYPES).optional(),
        stage: z.enum(["dead", "gravestone", "ground"]).optional(),
      }),
    )
    .query(({ ctx, input }) =>
      readWorld(ctx, (world) => {
        const page = listOpenLocks(world.db, input);
        return { ...page, rows: page.rows.map((death) => viewLock(world, death)) };
      }),
    ),

  lock: procedure("read")
    .input(z.object({ deathId: z.string() }))
    .query(({ ctx, input: { deathId } }) =>
      readWorld(ctx, (world) => {
        const death = readDeath(world.db, deathId) ?? notFound(`There is no death ${deathId}.`);
        const { keptItems, clearedTick } =
          death.lock ?? notFound(`${deathId} was in a duel or the arena, so it has no lock.`);
        const cleared =
          clearedTick === null ? null : { tick: clearedTick, timeMs: readTickTime(world.db, clearedTick) };
        return { ...viewLock(world, death), kept: nameDeathItems(death, keptItems), cleared };
      }),
    ),

  gravestones: procedure("read")
    .input(list.extend({ player: search }))
    .query(({ ctx, input }) =>
      readWorld(ctx, (world) => {
        const page = listGravestones(world.db, input);
        return { ...page, rows: page.rows.map((gravestone) => viewGravestone(world, gravestone)) };
      }),
    ),

  gravestone: procedure("read")
    .input(z.object({ gravestoneId: z.string() }))
    .query(({ ctx, input: { gravestoneId } }) =>
      readWorld(ctx, (world) => {
        const gravestone =
          readGravestone(world.db, gravestoneId) ?? notFound(`There is no gravestone ${gravestoneId}.`);
        const removal = readGravestoneRemoval(world.db, gravestoneId);
        return {
          ...viewGravestone(world, gravestone),
          spawnedMs: readTickTime(world.db, gravestone.spawnedTick),
          removal: removal && { ...removal, timeMs: readTickTime(world.db, removal.tick) },
        };
      }),
    ),

  piles: procedure("read")
    .input(list.extend({ item: search, holding: z.enum(["death", "protected"]).optional() }))
    .query(({ ctx, input: { item, ...query } }) =>
      readWorld(ctx, (world) => {
        const page = listPiles(world.db, {
          ...query,
          itemIds: item ? itemIdsMatching(world.catalog, item) : undefined,
        });
        return { ...page, rows: page.rows.map((tile) => viewPile(world, tile)) };
      }),
    ),

  pile: procedure("read")
    .input(z.object({ tileKey: z.string() }))
    .query(({ ctx, input: { tileKey } }) =>
      readWorld(ctx, (world) => {
        const [, x, z] =
          TILE_KEY.exec(tileKey) ?? notFound(`${tileKey} is not a tile. A tile is written x_z, such as 12_-40.`);
        const place = placeOf(world, { x: Number(x) + 0.5, z: Number(z) + 0.5 });
        const newestFirst = readPile(world.db, place.tileKey).sort((a, b) => b.serial - a.serial);
        return { place, stacks: newestFirst.map((stack) => viewStack(world, stack)) };
      }),
    ),

  nodes: procedure("read")
    .input(
      list.extend({
        nodeId: z.string().optional(),
        resourceId: z.string().optional(),
        state: z.enum(["available", "depleted"]).optional(),
      }),
    )
    .query(({ ctx, input }) =>
      readWorld(ctx, (world) => {
        const page = listNodes(world.db, input);
        return { ...page, rows: page.rows.map((node) => viewNode(world, node)) };
      }),
    ),

  resourceKinds: procedure("read").query(({ ctx }) =>
    [...ctx.world().catalog.resources.values()].map(({ id, name }) => ({ id, name })),
  ),

  forceRespawn: procedure("forceRespawn")
    .input(actionInput.extend({ playerId: idSchema }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.forceRespawn", input)),

  clearLock: procedure("clearLock")
    .input(actionInput.extend({ deathId: idSchema }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.clearLock", input)),

  extendGravestone: procedure("extendGravestone")
    .input(actionInput.extend({ gravestoneId: idSchema, minutes: z.int(MINUTES).min(1, MINUTES).max(10_080, MINUTES) }))
    .mutation(({ ctx, input: { minutes, ...input } }) =>
      sendStaffCommand(ctx, "staff.extendGravestone", { ...input, ticks: msToTicks(minutes * 60_000) }),
    ),

  endDuel: procedure("endDuel")
    .input(actionInput.extend({ playerId: idSchema }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.endDuel", input)),

  respawnResource: procedure("respawnResource")
    .input(actionInput.extend({ nodeId: idSchema }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.respawnResource", input)),
});
