import { pipeline } from "node:stream/promises";
import { openWorldReader, readCatalog, readDeath, readMeta, readPlayer } from "@sexton/db";
import { type EntryQuery, readFirstEntry, streamEntries } from "@sexton/db/ledger";
import { keepAsText, UserError } from "@sexton/protocol";
import { indexCatalog, type LedgerEntry } from "@sexton/sim";
import { type Db, explainingProblems } from "@sexton/sqlite";
import { Command, Option } from "commander";
import { stringify } from "csv-stringify/sync";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { type Period, parsePeriod } from "../flags/times.ts";
import { wholeNumber } from "../flags/values.ts";

interface LedgerFlags extends SharedFlags {
  format: "csv" | "jsonl";
  player?: string;
  item?: string[];
  death?: string;
  instance?: string;
  reason?: string;
  fromTick?: number;
  toTick?: number;
  since?: Period;
  until?: Period;
  newestFirst?: boolean;
}

const tick = wholeNumber(0, Number.MAX_SAFE_INTEGER);
const period = (text: string) => parsePeriod(text);
const deathId = (text: string) =>
  text
    .trim()
    .toLowerCase()
    .replace(/^(?=\d+$)/, "death_");

export function ledgerCommand(): Command {
  return addSharedFlags(new Command("ledger"), ["data"])
    .description("Print the ledger's entries as CSV or JSON Lines")
    .addOption(new Option("--format <format>", "how to print them").choices(["csv", "jsonl"]).default("csv"))
    .option("--player <id>", "those that this player gave or got")
    .option("--item <id>", "those of this item; give it again for more", (id, ids: string[] = []) => [...ids, id])
    .option("--death <id>", "those of this death", deathId)
    .option("--instance <id>", "those of the unit with this id, and the minting of its copies")
    .option("--reason <text>", "those with exactly this reason")
    .option("--from-tick <tick>", "from this tick on", tick)
    .option("--to-tick <tick>", "up to and including this tick", tick)
    .option("--since <time>", 'from this time on, such as 2026-03-14, "2026-03-14 18:30 UTC" or "2h ago"', period)
    .option("--until <time>", "up to and including this time", period)
    .option("--newest-first", "in place of oldest first")
    .action(printLedger);
}

async function printLedger(flags: LedgerFlags): Promise<void> {
  const db = openWorldReader(existingDataDirOf(flags));
  try {
    const query = explainingProblems(db.$client.name, () => queryOf(db, flags));
    await pipeline(chunksOf(db, query, flags.format), process.stdout);
  } catch (error) {
    // Whatever was reading, such as `head`, has had enough.
    if (!(error instanceof Error && "code" in error && error.code === "EPIPE"))
      explainingProblems(db.$client.name, () => {
        throw error;
      });
  } finally {
    db.$client.close();
  }
}

/** Refuses a filter that could only be a mistake, which an empty list would hide. */
function queryOf(db: Db, flags: LedgerFlags): EntryQuery {
  const { player, item, death, instance, reason, fromTick, toTick, since, until, newestFirst } = flags;
  if (since && until && since.fromMs > until.toMs) throw new UserError("--since is later than --until.");
  if (fromTick !== undefined && toTick !== undefined && fromTick > toTick)
    throw new UserError("--from-tick is later than --to-tick.");
  if (player !== undefined && !readPlayer(db, player))
    throw new UserError(`No player has the id ${JSON.stringify(player)}. The console shows it beside their name.`);
  if (death !== undefined && !readDeath(db, death)) throw new UserError(`There is no death ${JSON.stringify(death)}.`);
  const { items } = indexCatalog(readCatalog(db));
  const unknown = item?.find((id) => !items.has(id) && !readFirstEntry(db, { itemIds: [id] }));
  if (unknown !== undefined) throw new UserError(`No item has the id ${JSON.stringify(unknown)}.`);
  return {
    playerId: player,
    itemIds: item,
    deathId: death,
    instanceId: instance,
    reason,
    fromTick,
    toTick,
    fromMs: since?.fromMs,
    toMs: until?.toMs,
    newestFirst,
    // A running world could otherwise stay ahead of a slow reader for ever.
    before: readMeta(db).counters.ledgerEntry + 1,
  };
}

const COLUMNS: Record<string, (entry: LedgerEntry) => string | number | null | undefined> = {
  id: (entry) => entry.id,
  transaction: (entry) => entry.transaction,
  tick: (entry) => entry.tick,
  time: (entry) => new Date(entry.timeMs).toISOString(),
  item_id: (entry) => entry.itemId,
  quantity: (entry) => entry.quantity,
  stacked: (entry) => Number(entry.stacked),
  from_kind: (entry) => entry.fromKind,
  from_id: (entry) => entry.fromId,
  from_slot: (entry) => entry.fromSlot,
  to_kind: (entry) => entry.toKind,
  to_id: (entry) => entry.toId,
  to_slot: (entry) => entry.toSlot,
  reason: (entry) => entry.reason,
  death_id: (entry) => entry.deathId,
  tile_key: (entry) => entry.tileKey,
  instance_id: (entry) => entry.instanceId,
  data: (entry) => entry.data && JSON.stringify(entry.data),
  copy_of: (entry) => entry.copyOf,
};

const toCsv = (rows: unknown[][], bom = false) =>
  stringify(rows, { bom, quoted_string: true, record_delimiter: "windows", cast: { string: keepAsText } });

function* chunksOf(db: Db, query: EntryQuery, format: LedgerFlags["format"]): Generator<string> {
  const cells = Object.values(COLUMNS);
  // Without the byte order mark, Excel reads names as Latin-1.
  if (format === "csv") yield toCsv([Object.keys(COLUMNS)], !process.stdout.isTTY);
  for (const { entries } of streamEntries(db, query)) {
    if (format === "csv") yield toCsv(entries.map((entry) => cells.map((cell) => cell(entry))));
    else yield entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
  }
}
