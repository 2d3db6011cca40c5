// Follows units from holder to holder, in the order of the ledger.
import type { ItemStack } from "@sexton/protocol";
import { crossesWorlds, groupBy, type LedgerEntry, toItem, totalItems } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { type EntryQuery, scanEntries } from "../ledger/read.ts";
import { readMeta } from "../world/meta.ts";
import { type CrossingId, type CrossingRun, findCrossingTransaction, readCrossingRuns } from "./crossings.ts";
import { type End, Findings, type Flow } from "./findings.ts";
import { Holders } from "./holders.ts";
import { changesHands, leaves, placeOf } from "./places.ts";
import { joinRuns, type Run, unitsIn } from "./queue.ts";
import { transactionIdOf } from "./transactions.ts";

export interface TraceLimits {
  mostTransactions: number;
  budgetMs: number;
}

export interface Trace {
  /** Each unit once, even if it came back and left again. The `ends` add up to this. */
  items: ItemStack[];
  flows: Flow[];
  ends: End[];
  transactions: number;
}

/** An entry that traced units are known to take. */
interface Step {
  entry: LedgerEntry;
  /** Those that reached it from an earlier step. */
  runs: Run[];
  /** All of its units are traced. */
  isStart: boolean;
}

/** Steps to come, which are taken oldest first. */
class Steps {
  readonly #byEntry = new Map<number, Step>();
  readonly #newestFirst: Step[];

  constructor(first: readonly Step[]) {
    this.#newestFirst = first.toSorted((a, b) => b.entry.id - a.entry.id);
    for (const step of this.#newestFirst) this.#byEntry.set(step.entry.id, step);
  }

  add(entry: LedgerEntry, run: Run): void {
    const known = this.#byEntry.get(entry.id);
    if (known) return void known.runs.push(run);
    const step = { entry, runs: [run], isStart: false };
    this.#byEntry.set(entry.id, step);
    this.#newestFirst.splice(this.#newestFirst.findLastIndex((other) => other.entry.id > entry.id) + 1, 0, step);
  }

  take(): Step | undefined {
    return this.#newestFirst.pop();
  }
}

/** Where the units of `starts` have gone. Call inside `readTogether`. */
export function traceEntries(db: Db, starts: readonly LedgerEntry[], limits: TraceLimits): Trace {
  const first = starts.filter(changesHands).map((entry) => ({ entry, runs: [], isStart: true }));
  return follow(db, first, limits);
}

/** Traced units that left a world for this one. */
export interface Arrival {
  id: CrossingId;
  runs: CrossingRun[];
}

/** The transaction that brought them in. `absent`: none did. `pruned`: it is no longer whole. */
export type Landing = number | "absent" | "pruned";

/** Goes on with a trace from another world, with a landing for each arrival. Call inside `readTogether`. */
export function traceArrivals(
  db: Db,
  arrivals: readonly Arrival[],
  limits: TraceLimits,
): Trace & { landings: Landing[] } {
  const landed = arrivals.map((arrival) => land(db, arrival));
  const first = landed.flatMap(({ steps }) => steps);
  return { ...follow(db, first, limits), landings: landed.map(({ landing }) => landing) };
}

function land(db: Db, { id, runs }: Arrival): { landing: Landing; steps: Step[] } {
  const transaction = findCrossingTransaction(db, id);
  if (transaction === undefined) return { landing: "absent", steps: [] };
  const byKey = groupBy(runs, ({ key }) => key);
  const steps = readCrossingRuns(db, transaction).flatMap(({ entry, key, start, end }) => {
    const within = (byKey.get(key) ?? [])
      .map((run) => ({ start: Math.max(run.start, start) - start, end: Math.min(run.end, end) - start }))
      .filter((run) => run.start < run.end);
    return entry.fromKind === "source" && within.length > 0 ? [{ entry, runs: within, isStart: false }] : [];
  });
  if (unitsIn(steps.flatMap((step) => step.runs)) === unitsIn(runs)) return { landing: transaction, steps };
  // After a restore, two transfers can have one number.
  return { landing: transaction <= readMeta(db).prunedThroughEntry ? "pruned" : "absent", steps: [] };
}

function follow(db: Db, first: readonly Step[], limits: TraceLimits): Trace {
  const deadline = performance.now() + limits.budgetMs;
  const holders = new Holders(db, readMeta(db), [...new Set(first.map(({ entry }) => entry.itemId))], deadline);
  const steps = new Steps(first);
  const findings = new Findings(db);
  const items: ItemStack[] = [];
  const transactions = new Set<number>();

  for (let step = steps.take(); step; step = steps.take()) {
    const { entry, isStart } = step;
    const fresh = isStart ? entry.quantity - unitsIn(step.runs) : 0;
    if (fresh > 0) items.push(toItem(entry, fresh));
    const runs = isStart ? [{ start: 0, end: entry.quantity }] : joinRuns(step.runs);
    const units = unitsIn(runs);

    const isFull = transactions.size >= limits.mostTransactions && !transactions.has(transactionIdOf(entry));
    if (isFull || performance.now() >= deadline) {
      findings.ended(placeOf(entry, "from"), "limit", entry, units);
      continue;
    }
    transactions.add(transactionIdOf(entry));
    findings.moved(entry, units);

    if (entry.toKind === "sink" && crossesWorlds(entry)) {
      findings.crossed(entry, runs);
      continue;
    }
    const receiver = entry.toKind === "sink" ? "gone" : holders.receiverOf(entry);
    if (typeof receiver === "string") {
      findings.ended(placeOf(entry, "to"), receiver, entry, units);
      continue;
    }
    const departures = runs.flatMap((run) => [...receiver.departuresOf(entry, run)]);
    for (const departure of departures) steps.add(departure.entry, departure.run);
    findings.ended(placeOf(entry, "to"), "held", entry, units - unitsIn(departures.map(({ run }) => run)));
  }
  return { items: totalItems(items), ...findings.summed(), transactions: transactions.size };
}

export interface Losses {
  entries: LedgerEntry[];
  /** False if the window holds more than was read. */
  complete: boolean;
}

/** All that a player parted with in a window, oldest first, which a hop is not. Call inside `readTogether`. */
export function readLosses(
  db: Db,
  window: Pick<EntryQuery, "fromMs" | "toMs"> & { playerId: string },
  { mostTransactions, budgetMs }: TraceLimits,
): Losses {
  const deadline = performance.now() + budgetMs;
  const isLoss = (entry: LedgerEntry) => leaves(entry, window.playerId) && changesHands(entry) && !crossesWorlds(entry);
  const entries: LedgerEntry[] = [];
  for (const batch of scanEntries(db, window)) {
    entries.push(...batch.entries.filter(isLoss));
    if (batch.rest && (entries.length >= mostTransactions || performance.now() >= deadline))
      return { entries, complete: false };
  }
  return { entries, complete: true };
}
