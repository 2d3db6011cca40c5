import { readPlayerName } from "@sexton/db/live";
import type { PlayerRef } from "@sexton/db/support";
import {
  changesHands,
  findTransaction,
  type Losses,
  leaves,
  placeKey,
  placeOf,
  readLosses,
  readPrunedBeforeMs,
  type Trace,
  traceArrivals,
  traceEntries,
} from "@sexton/db/tracing";
import type { ItemStack } from "@sexton/protocol";
import { crossesWorlds, totalValue } from "@sexton/sim";
import { z } from "zod";
import { nameItems } from "../items.ts";
import { notFound } from "../question.ts";
import type { World } from "../world-file.ts";
import { findPlayer } from "./find-player.ts";
import { viewPlace } from "./views.ts";

const MOST_TRANSACTIONS = 5000;
const START_LIMITS = { mostTransactions: MOST_TRANSACTIONS, budgetMs: 1000 };
const LIMITS = { mostTransactions: MOST_TRANSACTIONS, budgetMs: 3000 };

export const traceStartSchema = z
  .object({
    transaction: z.int().optional(),
    player: z.string().max(200).optional(),
    from: z.int().optional(),
    to: z.int().optional(),
  })
  .refine(
    ({ transaction, player, from }) => transaction !== undefined || (player !== undefined && from !== undefined),
    "Give a transaction, or a player and the time to start from.",
  )
  .refine(({ from, to }) => from === undefined || to === undefined || from <= to, "From must not be later than To.");

type Start = z.output<typeof traceStartSchema>;

/** The victim is the one player whom the traced units left, if there is just one. */
function readStart({ db }: World, { transaction, player, from, to }: Start): Losses & { victim: PlayerRef | null } {
  if (transaction === undefined) {
    const victim = findPlayer(db, player ?? "");
    return { victim, ...readLosses(db, { playerId: victim.playerId, fromMs: from, toMs: to }, START_LIMITS) };
  }
  const named = player === undefined ? undefined : findPlayer(db, player);
  const entries = (findTransaction(db, transaction) ?? noTransaction(transaction)).filter(
    (entry) => changesHands(entry) && (!named || leaves(entry, named.playerId)),
  );
  const givers = entries
    .filter((entry) => !crossesWorlds(entry))
    .map((entry) => placeOf(entry, "from"))
    .filter(({ kind }) => kind === "player");
  const [playerId, another] = new Set(givers.map(({ id }) => id));
  const victim = playerId === undefined || another ? null : { playerId, name: readPlayerName(db, playerId) };
  return { entries, complete: true, victim };
}

export const noTransaction = (id: number) =>
  notFound(`The ledger has no transaction ${id}. If it is an old one, it may have been pruned.`);

function viewFindings(world: World, trace: Trace) {
  const named = (items: ItemStack[]) => nameItems(world.catalog, items);
  const valued = (stacks: ItemStack[]) => {
    const items = named(stacks);
    return { items, value: totalValue(items) };
  };

  const paid = new Map<string, ItemStack[]>();
  for (const { to, inReturn } of trace.flows)
    if (inReturn) paid.set(placeKey(to), [...(paid.get(placeKey(to)) ?? []), ...inReturn]);
  const ends = trace.ends.map(({ place, items, ...end }) => {
    const gave = paid.get(placeKey(place));
    return { ...end, place: viewPlace(world, place), ...valued(items), gave: gave ? named(gave) : null };
  });
  return {
    ...valued(trace.items),
    transactions: trace.transactions,
    ends: ends.sort((a, b) => b.value - a.value),
    flows: trace.flows.map(({ from, to, items, inReturn, ...flow }) => ({
      ...flow,
      from: viewPlace(world, from),
      to: viewPlace(world, to),
      ...valued(items),
      inReturn: inReturn && named(inReturn),
    })),
  };
}

export function viewTrace(world: World, start: Start) {
  const { entries, complete, victim } = readStart(world, start);
  const prunedBeforeMs = readPrunedBeforeMs(world.db);
  const startsPruned =
    start.transaction === undefined
      ? prunedBeforeMs !== null && (start.from ?? 0) < prunedBeforeMs
      : start.transaction <= world.meta.prunedThroughEntry;
  return {
    victim,
    ...viewFindings(world, traceEntries(world.db, entries, LIMITS)),
    /** Set when the window held too much: the time of the last loss that was traced, or else the window's start. */
    windowReadToMs: complete ? null : (entries.at(-1)?.timeMs ?? start.from ?? null),
    /** Set when the trace starts in history that has been pruned. */
    prunedBeforeMs: startsPruned ? prunedBeforeMs : null,
  };
}

export const crossingIdSchema = z.union([
  z.object({ playerId: z.string(), home: z.string(), hop: z.int() }),
  z.object({ parcelId: z.string() }),
]);

const runSchema = z.object({ key: z.string(), start: z.int().min(0), end: z.int().min(1) });
export const arrivalsSchema = z.array(z.object({ id: crossingIdSchema, runs: z.array(runSchema) }));

/** The part of a trace that lies in this world, after its units came from another. */
export function viewArrivals(world: World, arrivals: z.output<typeof arrivalsSchema>) {
  const trace = traceArrivals(world.db, arrivals, LIMITS);
  const { transactions, ends, flows } = viewFindings(world, trace);
  return { transactions, ends, flows, landings: trace.landings };
}
