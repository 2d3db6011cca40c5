// What a restore, a compensation or an incident must know of the world.
import { readDeath, readPlayer } from "@sexton/db";
import { isOfRetiredCopy } from "@sexton/db/hops";
import {
  countDeathsInWindow,
  latestDeathTime,
  listAttempts,
  listDeathsInWindow,
  listRestoresSince,
  listTakeBacks,
  readHeldBefore,
} from "@sexton/db/incidents";
import { readPlayerName } from "@sexton/db/live";
import { listItemActions } from "@sexton/db/support";
import { type ItemStack, isRefusal, ZONE_TYPES } from "@sexton/protocol";
import {
  type CatalogIndex,
  type Death,
  holdsApartFromRoom,
  kindsOf,
  type Player,
  parcelsIn,
  planConfiscation,
  planRestore,
  totalItems,
  withFate,
} from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { TRPCError } from "@trpc/server";
import { z } from "zod";
import { nameItems } from "./items.ts";
import { listRestores } from "./past-restores.ts";
import { notFound, question, router } from "./question.ts";

/** A window is read in one go, which holds up every other question. */
const MOST_DEATHS = 10_000;
const MOST_PAYMENTS = 200;

/** Every restore and compensation that ran for a player, and the restores that succeeded since `sinceMs`. */
function readPayments(db: Db, playerId: string, sinceMs: number) {
  return { playerId, attempts: listAttempts(db, playerId), restores: listRestoresSince(db, playerId, sinceMs) };
}

function viewRecipient(catalog: CatalogIndex, player: Player) {
  const [hold = null] = holdsApartFromRoom(catalog, player);
  const awayTo = player.travel?.awayTo ?? null;
  return { name: player.name, test: player.test, hold, awayTo, delivery: totalItems(player.holdings.delivery) };
}

function viewLosses(db: Db, death: Death, owner: Player) {
  const takerIds = new Set(withFate(death, "taken").flatMap(({ by }) => by ?? []));
  const fromTakers = planRestore(death, { fromTaker: true }, (playerId) => readPlayer(db, playerId)?.holdings);
  return {
    carried: death.carried,
    fates: death.fates,
    takers: [...takerIds].map((playerId) => ({ playerId, name: readPlayerName(db, playerId) })),
    /** What each taker still holds of what they took. */
    returnable: (fromTakers.ok && fromTakers.takers) || [],
    restores: listRestores(db, death, owner.holdings),
    ofRetiredCopy: isOfRetiredCopy(db, death),
  };
}

/** `refusal` is what a confiscation of `items` would be told now. */
function viewHolder(db: Db, { playerId, items }: { playerId: string; items: ItemStack[] }) {
  const player = readPlayer(db, playerId) ?? notFound(`There is no player ${playerId}.`);
  const plan = planConfiscation(player.holdings, items);
  const { name, test } = player;
  return { playerId, name, test, refusal: isRefusal(plan) ? plan : null, takeBacks: listTakeBacks(db, playerId) };
}

const units = z.object({ itemId: z.string(), quantity: z.int(), instanceId: z.string().optional() });
const taking = z.object({ playerId: z.string(), items: z.array(units) });

export const restoresRouter = router({
  ownerOfDeath: question(
    z.object({ deathId: z.string() }),
    ({ db }, { deathId }) => readDeath(db, deathId)?.playerId ?? notFound(`There is no death ${deathId}.`),
  ),

  payments: question(z.object({ playerIds: z.array(z.string()), sinceMs: z.int() }), ({ db }, { playerIds, sinceMs }) =>
    playerIds.map((playerId) => readPayments(db, playerId, sinceMs)),
  ),

  /** The ids of the commands by which staff gave to these players, or took from them. */
  commandsRun: question(z.object({ playerIds: z.array(z.string()) }), ({ db }, { playerIds }) =>
    playerIds
      .flatMap((playerId) => [...listAttempts(db, playerId), ...listTakeBacks(db, playerId)])
      .flatMap(({ commandId, outcome }) => (outcome.ok && commandId) || []),
  ),

  /** All that a player holds, wherever it is, with today's names and values. */
  holdings: question(z.object({ playerId: z.string() }), ({ db, catalog }, { playerId }) => {
    const { holdings } = readPlayer(db, playerId) ?? notFound(`There is no player ${playerId}.`);
    return nameItems(
      catalog,
      kindsOf(holdings).flatMap((kind) => parcelsIn(holdings, kind)),
    );
  }),

  heldBefore: question(
    z.object({
      playerId: z.string(),
      itemIds: z.array(z.string()),
      since: z.object({ from: z.int().optional(), fromTick: z.int().optional() }),
    }),
    ({ db }, { playerId, itemIds, since }) =>
      readHeldBefore(db, readPlayer(db, playerId) ?? notFound(`There is no player ${playerId}.`), itemIds, since),
  ),

  /** The restores, compensations and returns that a player has had, newest first. */
  paidTo: question(z.object({ playerId: z.string() }), ({ db, catalog }, { playerId }) => {
    const { rows, nextCursor } = listItemActions(db, playerId, { limit: MOST_PAYMENTS });
    const payments = rows
      .filter(({ action, tookAway }) => !tookAway && action !== "staff.clearLock")
      .map(({ id, action, timeMs, actor, ticket, deathId, items }) => {
        return { id, action, timeMs, actor, ticket, deathId, items: nameItems(catalog, items) };
      });
    return { payments, complete: nextCursor === null };
  }),

  /** An answer for each subject, in their order. */
  facts: question(
    z.object({
      subjects: z.array(
        z.object({ playerId: z.string(), deathId: z.string().nullable(), takings: z.array(taking).default([]) }),
      ),
      sinceMs: z.int(),
    }),
    ({ db, catalog }, { subjects, sinceMs }) =>
      subjects.map(({ playerId, deathId, takings }) => {
        const player = readPlayer(db, playerId);
        const death = deathId === null ? undefined : readDeath(db, deathId);
        return {
          payments: readPayments(db, playerId, sinceMs),
          player: player ? viewRecipient(catalog, player) : null,
          death: death && player ? viewLosses(db, death, player) : null,
          holders: takings.map((each) => viewHolder(db, each)),
        };
      }),
  ),

  /** Real players' deaths, oldest first, and the window that holds just these however far the world goes on. */
  deathsInWindow: question(
    z.object({ fromMs: z.int(), toMs: z.int(), zones: z.array(z.enum(ZONE_TYPES)), lastTick: z.int().optional() }),
    ({ db, meta }, { fromMs, toMs, zones, lastTick = meta.tick }) => {
      // If the clock was set back, there are deaths later than the latest tick.
      const endMs = Math.max(meta.timeMs, latestDeathTime(db) ?? 0);
      const window = { fromMs, toMs: Math.min(toMs, endMs), zones, lastTick };
      if (countDeathsInWindow(db, window, MOST_DEATHS + 1) > MOST_DEATHS) {
        const message = `This window holds more than ${MOST_DEATHS.toLocaleString("en-US")} deaths. Take it in shorter parts.`;
        throw new TRPCError({ code: "BAD_REQUEST", message });
      }
      return { window, deaths: listDeathsInWindow(db, window) };
    },
  ),
});
