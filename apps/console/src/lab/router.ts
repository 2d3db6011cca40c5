import { readPlayer, readTogether } from "@sexton/db";
import { appendStaffAudit } from "@sexton/db/staff";
import { searchPlayers } from "@sexton/db/support";
import {
  type CatalogIndex,
  type DeathSetup,
  idSchema,
  loadoutOf,
  MAX_LIST_LENGTH,
  parseLoadoutEntry,
  playerView,
  searchItems,
  simulateDeath,
  spotInZone,
  ZONE_TYPES,
} from "@sexton/sim";
import { z } from "zod";
import { notFound } from "../server/errors";
import { actionInput, reasonSchema, sendStaffCommand } from "../server/staff-command";
import { procedure, router } from "../server/trpc";

const MOST_MATCHES = 30;

/** A set-up as the page's address holds it. The rules judge the rest, so that their refusal can be shown in place. */
const setupInput = z.object({
  items: z.array(z.string().max(200)).max(MAX_LIST_LENGTH),
  x: z.number().optional(),
  z: z.number().optional(),
  killedBy: z.string().max(200).optional(),
  killerId: idSchema.optional(),
  inDuel: z.boolean().optional(),
  offline: z.boolean().optional(),
});

function toSetup({ rules }: CatalogIndex, { items, x, z, ...rest }: z.output<typeof setupInput>): DeathSetup {
  const home = rules.respawnPosition;
  return { ...rest, loadout: items.map(parseLoadoutEntry), position: { x: x ?? home.x, y: home.y, z: z ?? home.z } };
}

const wholeNumber = (most: number) => {
  const message = `Give a whole number from 1 to ${most.toLocaleString("en-US")}.`;
  return z.int(message).min(1, message).max(most, message).optional();
};

const faultInput = z.object({
  fault: z.enum(["death_save", "tick_commit", "slow_tick", "crash_after_commit"]),
  count: wholeNumber(1000),
  ms: wholeNumber(60_000),
  reason: reasonSchema,
});

const searchInput = z.object({ query: z.string().max(200) });

const lab = procedure("useLab");

export const labRouter = router({
  items: lab.input(searchInput).query(({ ctx, input }) => searchItems(ctx.world().catalog, input.query, MOST_MATCHES)),

  players: lab.input(searchInput).query(({ ctx, input }) => searchPlayers(ctx.world().db, input.query, MOST_MATCHES)),

  /** A spot in each kind of zone that the map has. */
  zones: lab.query(({ ctx }) => {
    const { catalog } = ctx.world();
    return ZONE_TYPES.map((zoneType) => ({ zoneType, spot: spotInZone(catalog, zoneType) ?? null }));
  }),

  loadoutOf: lab.input(z.object({ playerId: idSchema })).query(({ ctx, input: { playerId } }) => {
    const { db } = ctx.world();
    const player = readTogether(db, () => readPlayer(db, playerId)) ?? notFound(`There is no player ${playerId}.`);
    return loadoutOf(playerView(player, []));
  }),

  preview: lab.input(setupInput).query(({ ctx, input }) => {
    const { catalog } = ctx.world();
    const setup = toSetup(catalog, input);
    const simulation = simulateDeath(catalog, setup);
    return {
      position: setup.position,
      items: setup.loadout.flatMap(({ itemId }) => catalog.items.get(itemId) ?? []),
      itemsKeptOnDeath: catalog.rules.itemsKeptOnDeath,
      outcome: simulation.ok ? { ok: simulation.ok, ...simulation.preview } : simulation,
    };
  }),

  simulate: lab.input(setupInput).query(({ ctx, input }) => {
    const { catalog } = ctx.world();
    return simulateDeath(catalog, toSetup(catalog, input));
  }),

  trigger: lab
    .input(actionInput.extend({ setup: setupInput }))
    .mutation(({ ctx, input: { setup, ...action } }) =>
      sendStaffCommand(ctx, "staff.testDeath", { ...action, ...toSetup(ctx.world().catalog, setup) }),
    ),

  faultsAllowed: procedure("injectFaults").query(async ({ ctx }) => (await ctx.worker.status()).faultsAllowed),

  injectFault: procedure("injectFaults")
    .input(faultInput)
    .mutation(async ({ ctx: { worker, staffDb, member }, input: { reason, ...fault } }) => {
      // The worker has no actor for a fault, so the console keeps the record of who hurt the world, and why.
      const entry = { action: "fault.inject", actor: member.name, reason, details: fault };
      try {
        await worker.fault(fault);
      } catch (error) {
        appendStaffAudit(staffDb, { ...entry, failureReason: error instanceof Error ? error.message : "unknown" });
        throw error;
      }
      appendStaffAudit(staffDb, entry);
    }),
});
