// Each holder that a trace reaches is read once, through the ledger's index, from the first arrival to the present.
import { countAlike, isAlike, isHoldingKind, itemKey, kindsOf, type LedgerEntry, parcelsIn } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { type BlockReader, blocksNarrowedTo } from "../ledger/narrowed-blocks.ts";
import { type EntryQuery, scanEntries } from "../ledger/read.ts";
import { readHoldings } from "../world/holdings.ts";
import type { WorldMeta } from "../world/meta.ts";
import { readStacks } from "../world/stacks.ts";
import { accountOf, changesHands, type Side } from "./places.ts";
import { Queue } from "./queue.ts";

/** Why units weren't followed any further. */
export type Stop = "limit" | "pruned";

/** A ground stack keeps each death's units apart, and so does this. */
function holderKey(entry: LedgerEntry, side: Side): string {
  const { kind, id } = accountOf(entry, side);
  return isHoldingKind(kind) ? `player ${id}` : `${kind} ${id} ${entry.deathId}`;
}

const unitsOf = (entries: readonly LedgerEntry[]) => entries.reduce((sum, { quantity }) => sum + quantity, 0);

export class Holders {
  readonly #db: Db;
  readonly #meta: WorldMeta;
  readonly #deadline: number;
  readonly #itemIds: readonly string[];
  readonly #blocks: BlockReader;
  readonly #histories = new Map<string, LedgerEntry[]>();
  readonly #queues = new Map<string, Queue>();

  constructor(db: Db, meta: WorldMeta, itemIds: readonly string[], deadline: number) {
    this.#db = db;
    this.#meta = meta;
    this.#deadline = deadline;
    this.#itemIds = itemIds;
    this.#blocks = blocksNarrowedTo(db, itemIds);
  }

  /** The queue that an entry's units join. Ask in the order of the entries. */
  receiverOf(arrival: LedgerEntry): Queue | Stop {
    const holder = holderKey(arrival, "to");
    const key = JSON.stringify([holder, itemKey(arrival)]);
    const known = this.#queues.get(key);
    if (known) return known;

    const { query, whole } = this.#historyOf(arrival);
    if (!whole && arrival.id <= this.#meta.prunedThroughEntry) return "pruned";
    const history = this.#read(query, arrival.id, whole);
    if (!history) return "limit";
    const moves = history.filter((entry) => isAlike(entry, arrival) && changesHands(entry));
    const arrivals = moves.filter((entry) => holderKey(entry, "to") === holder);
    const departures = moves.filter((entry) => holderKey(entry, "from") === holder);
    const heldBefore = whole ? 0 : this.#heldNow(arrival) - unitsOf(arrivals) + unitsOf(departures);
    const queue = new Queue(heldBefore, arrivals, departures);
    this.#queues.set(key, queue);
    return queue;
  }

  /** The histories of units with an id and of deaths are never pruned, and are read `whole`. */
  #historyOf({ instanceId, deathId, toKind, toId }: LedgerEntry): { query: EntryQuery; whole: boolean } {
    const itemIds = this.#itemIds;
    if (instanceId !== undefined) return { query: { instanceId }, whole: true };
    if (isHoldingKind(toKind)) return { query: { playerId: toId, itemIds }, whole: false };
    return deathId === null ? { query: { entityId: toId }, whole: false } : { query: { deathId }, whole: true };
  }

  /** Undefined once time is up. */
  #read(query: EntryQuery, from: number, whole: boolean): LedgerEntry[] | undefined {
    const key = JSON.stringify({ ...query, itemIds: undefined });
    const known = this.#histories.get(key);
    if (known) return known;
    const history: LedgerEntry[] = [];
    for (const { entries } of scanEntries(this.#db, whole ? query : { ...query, from }, this.#blocks)) {
      if (performance.now() >= this.#deadline) return undefined;
      history.push(...entries);
    }
    this.#histories.set(key, history);
    return history;
  }

  #heldNow(arrival: LedgerEntry): number {
    if (arrival.toKind === "ground") {
      const lots = readStacks(this.#db, [arrival.toId]).flatMap((stack) => stack.lots);
      return lots.reduce((sum, { deathId, quantity }) => sum + (deathId ? 0 : quantity), 0);
    }
    const holdings = readHoldings(this.#db, arrival.toId, this.#meta);
    return kindsOf(holdings).reduce((sum, kind) => sum + countAlike(parcelsIn(holdings, kind), arrival), 0);
  }
}
