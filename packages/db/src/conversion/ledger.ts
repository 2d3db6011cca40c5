import { isDeepStrictEqual } from "node:util";
import { UserError } from "@sexton/protocol";
import type { AccountKind, LedgerEntry } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { appendEntries } from "../ledger/append.ts";
import { addToOpeningBalances } from "../ledger/opening-balances.ts";
import { readEntries, scanEntries } from "../ledger/read.ts";
import { seriesOf } from "../ledger/series.ts";
import { readMeta } from "../world/meta.ts";
import { estimateTotal } from "./source.ts";
import type { Batch, ConversionStep, Files } from "./step.ts";

/** A row with its indexes takes about 50 bytes more than this text, and an entry in a block takes about 8 in all. */
const SAVED_BYTES = `35 + octet_length(concat(item_id, from_kind, from_id, to_kind, to_id, reason, death_id, tile_key, player_id))`;

const COLUMNS = `id, tick, time_ms, item_id, quantity, stacked, from_kind, from_id, to_kind, to_id, reason, death_id, tile_key,
  "transaction", from_slot, to_slot, instance_id, data, copy_of`;

type LedgerRow = [
  id: number,
  tick: number,
  timeMs: number,
  itemId: string,
  quantity: number,
  stacked: number,
  fromKind: AccountKind,
  fromId: string,
  toKind: AccountKind,
  toId: string,
  reason: string,
  deathId: string | null,
  tileKey: string | null,
  transaction: number | null,
  fromSlot: number | null,
  toSlot: number | null,
  instanceId: string | null,
  data: string | null,
  copyOf: string | null,
];

/** As one JSON text, which is several times quicker than an object for each row. The ledger is most of a conversion. */
function read({ $client }: Db, afterRowid: number, limit: number): Batch<LedgerRow> {
  const json = $client.prepare<[number, number], string>(
    `select json_group_array(json_array(${COLUMNS})) from (select * from ledger where id > ? order by id limit ?)`,
  );
  const rows: LedgerRow[] = JSON.parse(json.pluck().get(afterRowid, limit) ?? "[]");
  return { rows, lastRowid: rows.at(-1)?.[0] };
}

function toEntry(row: LedgerRow): LedgerEntry {
  const [
    id,
    tick,
    timeMs,
    itemId,
    quantity,
    stacked,
    fromKind,
    fromId,
    toKind,
    toId,
    reason,
    deathId,
    tileKey,
    ...rare
  ] = row;
  const [transaction, fromSlot, toSlot, instanceId, data, copyOf] = rare;
  const entry: LedgerEntry = {
    id,
    tick,
    timeMs,
    itemId,
    quantity,
    stacked: stacked !== 0,
    fromKind,
    fromId,
    toKind,
    toId,
    reason,
    deathId,
    tileKey,
  };
  if (transaction !== null) entry.transaction = transaction;
  if (fromSlot !== null) entry.fromSlot = fromSlot;
  if (toSlot !== null) entry.toSlot = toSlot;
  if (instanceId !== null) entry.instanceId = instanceId;
  if (data !== null) entry.data = JSON.parse(data);
  if (copyOf !== null) entry.copyOf = copyOf;
  return entry;
}

/** Only `data` needs a deep comparison, which is slow. */
function isSame(entry: LedgerEntry, stored: LedgerEntry | undefined): boolean {
  const fields = Object.keys(entry) as (keyof LedgerEntry)[];
  if (!stored || Object.keys(stored).length !== fields.length) return false;
  return fields.every((field) => entry[field] === stored[field] || isDeepStrictEqual(entry[field], stored[field]));
}

/** Reads the batch back from its blocks, so every balance is the same because every entry is. */
function convert(rows: LedgerRow[], { source, target }: Files): void {
  const pruned = readMeta(target).prunedThroughEntry;
  const [from, before] = [rows[0]?.[0], (rows.at(-1)?.[0] ?? 0) + 1];
  const refusal = (why: string) =>
    new UserError(
      `${source.$client.name} can't be converted, and is unchanged: one of ledger entries ${from} to ${before - 1} ${why}.`,
    );
  try {
    const entries = rows
      .map(toEntry)
      .filter(({ id, deathId, instanceId }) => id > pruned || deathId !== null || instanceId !== undefined);
    appendEntries(target, entries);
    // Format 1 left units with an id out of its opening balances.
    addToOpeningBalances(
      target,
      entries.filter(({ id, instanceId }) => id <= pruned && instanceId !== undefined),
    );
    for (const series of Object.values(seriesOf(target))) series.forgetRows();
    const stored = readEntries(target, { from, before });
    if (stored.length !== entries.length || !entries.every((entry, index) => isSame(entry, stored[index]))) {
      throw refusal("would be changed");
    }
  } catch (error) {
    throw error instanceof RangeError || error instanceof SyntaxError
      ? refusal(`is damaged (${error.message})`)
      : error;
  }
}

function check({ source, target }: Files): string[] {
  const kept = "select count(*) from ledger where id > ? or death_id is not null or instance_id is not null";
  const rows = source.$client.prepare<[number], number>(kept).pluck().get(readMeta(target).prunedThroughEntry);
  let entries = 0;
  for (const batch of scanEntries(target, {})) entries += batch.entries.length;
  return entries === rows ? [] : [`the ledger has ${entries} entries, not ${rows}`];
}

function savedBytes(source: Db): number {
  const pruned = source.$client.prepare<[], number>("select pruned_through_entry from world").pluck().get() ?? 0;
  return estimateTotal(source, "ledger", SAVED_BYTES, pruned);
}

export const LEDGER_STEP: ConversionStep<LedgerRow> = {
  table: "ledger",
  subject: "the ledger",
  batchRows: 4096,
  read,
  convert,
  check,
  savedBytes,
};
