import { readEntryPage } from "@sexton/db/ledger";
import {
  findCrossingTransaction,
  findTransaction,
  readPrunedBeforeMs,
  readUnit,
  searchTransactions,
} from "@sexton/db/tracing";
import { searchItems } from "@sexton/sim";
import { z } from "zod";
import { notFound, question, router } from "../question.ts";
import type { World } from "../world-file.ts";
import { findPlayer } from "./find-player.ts";
import { arrivalsSchema, crossingIdSchema, noTransaction, traceStartSchema, viewArrivals, viewTrace } from "./trace.ts";
import { valueOfTransaction, viewEntry, viewTransaction } from "./views.ts";

const LIST_ROWS = 50;
const EXPORT_ROWS = 500;
const MOVES_IN_A_ROW = 4;
const BUDGET_MS = 150;

const text = z.string().max(256).optional();
const cursor = z
  .string()
  .regex(/^\d{1,15}$/, "This link's place in the list is not valid.")
  .transform(Number)
  .optional();

const searchSchema = z.object({
  item: text,
  player: text,
  reason: text,
  source: text,
  sink: text,
  from: z.int().optional(),
  to: z.int().optional(),
  minValue: z.number().optional(),
  cursor,
});

function itemsMeantBy({ catalog }: World, item: string): string[] {
  if (catalog.items.has(item)) return [item];
  // An item that has left the manifests is still in the ledger, under its id.
  return [item.trim(), ...searchItems(catalog, item, catalog.items.size).map(({ id }) => id)];
}

function search(world: World, input: z.output<typeof searchSchema>, limit: number) {
  const { item, player, reason, source, sink, from, to, minValue, cursor } = input;
  const playerId = player === undefined ? undefined : findPlayer(world.db, player).playerId;
  const { before, ...page } = searchTransactions(world.db, {
    itemIds: item === undefined ? undefined : itemsMeantBy(world, item),
    playerId,
    reason,
    source,
    sink,
    fromMs: from,
    toMs: to,
    keep: minValue === undefined ? undefined : (transaction) => valueOfTransaction(world, transaction) >= minValue,
    before: cursor,
    limit,
    budgetMs: BUDGET_MS,
  });
  return { ...page, playerId, nextCursor: before === null ? null : String(before) };
}

export const ledgerRouter = router({
  transactions: question(searchSchema, (world, input) => {
    const { transactions, ...page } = search(world, input, LIST_ROWS);
    return {
      ...page,
      rows: transactions.map((transaction) => viewTransaction(world, transaction, MOVES_IN_A_ROW)),
      /** Gives these same rows, however the ledger grows. */
      cursor: String(input.cursor ?? world.meta.counters.ledgerEntry + 1),
      prunedBeforeMs: readPrunedBeforeMs(world.db),
    };
  }),

  /** The same search, as the entries of its transactions. */
  entries: question(searchSchema, (world, input) => {
    const { transactions, nextCursor, playerId } = search(world, input, EXPORT_ROWS);
    return { rows: transactions.flat().map((entry) => viewEntry(world, entry)), nextCursor, playerId };
  }),

  transaction: question(z.object({ id: z.string() }), (world, input) => {
    if (!/^\d{1,15}$/.test(input.id)) notFound(`A transaction has a number, and "${input.id}" is not one.`);
    const transaction = findTransaction(world.db, Number(input.id)) ?? noTransaction(Number(input.id));
    const view = viewTransaction(world, transaction);
    return {
      ...view,
      deathIds: [...new Set(transaction.flatMap(({ deathId }) => deathId ?? []))],
      mayBePruned: view.id <= world.meta.prunedThroughEntry,
    };
  }),

  unit: question(z.object({ instanceId: z.string() }), (world, { instanceId }) => {
    const { first, last, copies } = readUnit(world.db, instanceId) ?? notFound(`No unit has the id ${instanceId}.`);
    return {
      first: viewEntry(world, first),
      last: viewEntry(world, last),
      copies: copies.map((copy) => viewEntry(world, copy)),
    };
  }),

  /** Newest first, with the minting of each copy. */
  unitLife: question(z.object({ instanceId: z.string(), cursor }), (world, { instanceId, cursor: before }) => {
    const { entries, rest } = readEntryPage(world.db, { instanceId, before, newestFirst: true }, { limit: LIST_ROWS });
    return { rows: entries.map((entry) => viewEntry(world, entry)), nextCursor: rest && String(rest.before) };
  }),

  /** The number of the transaction at this world's end of a hop or a parcel, or null. */
  crossing: question(crossingIdSchema, ({ db }, id) => findCrossingTransaction(db, id) ?? null),

  trace: question(traceStartSchema, viewTrace),

  traceArrivals: question(arrivalsSchema, viewArrivals),
});
