// The Economy and Item pages. Both read summaries, so neither takes longer in a longer ledger.
import { type Mark, readEconomy, readItemCount, readItemFlows, readProgress } from "@sexton/db/economy";
import { readPlayerName } from "@sexton/db/live";
import { z } from "zod";
import { notFound, question, router } from "./question.ts";
import type { World } from "./world-file.ts";

const LATEST_MS = 8e15;

const period = z.object({
  hours: z.int().min(1).max(168).default(24),
  /** The world's last tick, unless given. */
  untilMs: z.int().min(0).max(LATEST_MS).optional(),
});

const itemName = ({ catalog }: World, itemId: string) => catalog.items.get(itemId)?.name ?? itemId;

function progressOf({ db, meta }: World) {
  const progress = readProgress(db, "hours");
  const throughEntry = Math.max(progress?.position ?? 0, meta.prunedThroughEntry);
  return {
    throughMs: progress?.timeMs ?? null,
    entriesLeft: meta.counters.ledgerEntry - throughEntry,
    nowMs: meta.timeMs,
  };
}

function nameMark(world: World, mark: Mark & { hourMs: number }) {
  const itemId = mark.kind === "item" ? mark.subject : mark.itemId;
  return {
    ...mark,
    itemName: itemId === undefined ? null : itemName(world, itemId),
    playerName: mark.playerId === undefined ? null : readPlayerName(world.db, mark.playerId),
  };
}

export const economyRouter = router({
  overview: question(period, (world, { hours, untilMs = world.meta.timeMs }) => {
    const { items, players, marks, ...rest } = readEconomy(world.db, { hours, untilMs });
    return {
      ...rest,
      progress: progressOf(world),
      items: items.map((item) => ({ ...item, name: itemName(world, item.itemId) })),
      players: players.map((player) => ({ ...player, name: readPlayerName(world.db, player.playerId) })),
      marks: marks.map((mark) => nameMark(world, mark)),
    };
  }),

  item: question(period.extend({ itemId: z.string() }), (world, { itemId, hours, untilMs = world.meta.timeMs }) => {
    const { db, catalog } = world;
    const definition = catalog.items.get(itemId);
    const { places, holders, units, ...counts } = readItemCount(db, itemId);
    const { flows, marks } = readItemFlows(db, itemId, { hours, untilMs });
    if (!definition && places.length + flows.series.length === 0)
      notFound(`There is no item ${JSON.stringify(itemId)}.`);
    const counted = readProgress(db, "counts");
    return {
      ...counts,
      itemId,
      name: itemName(world, itemId),
      /** Null for an item that has left the manifests. */
      value: definition?.value ?? null,
      counted: counted ? { tick: counted.position, timeMs: counted.timeMs } : null,
      places: places.map(([place, quantity]) => ({ place, quantity })).sort((a, b) => b.quantity - a.quantity),
      holders: holders.map(([playerId, quantity]) => ({ playerId, quantity, name: readPlayerName(db, playerId) })),
      units: units.map((unit) => ({ ...unit, atName: readPlayerName(db, unit.at) })),
      flows,
      marks: marks.map((mark) => nameMark(world, mark)),
      progress: progressOf(world),
    };
  }),
});
