// No entry is missing, and each agrees with the world's counters and records.
import { groundSerial, type LedgerEntry } from "@sexton/sim";
import { type Db, readTogether } from "@sexton/sqlite";
import { eq } from "drizzle-orm";
import { streamEntries } from "../ledger/read.ts";
import { playersOf } from "../ledger/unsaved.ts";
import { players } from "../schema/index.ts";
import { readDeathsPlayer } from "../world/deaths.ts";
import { readGravestone } from "../world/gravestones.ts";
import { readMeta } from "../world/meta.ts";

const missing = (first: number, last: number) =>
  first === last ? `Ledger entry ${first} is missing` : `Ledger entry ${first} to ${last} are missing`;

/** A running worker may add and prune entries meanwhile, so each page is set against the world as it is after it. */
export function checkLedgerEntries(db: Db, onProgress: (doing: string) => void): string[] {
  const problems = new Set<string>();
  const { ledgerEntry: issued } = readMeta(db).counters;
  const highest = { ledgerEntry: 0, groundStack: 0, tick: 0 };
  const knownPlayers = new Set<string>();
  const noteGapBefore = (id: number) => {
    if (id === highest.ledgerEntry + 1) return;
    const first = Math.max(highest.ledgerEntry, readMeta(db).prunedThroughEntry) + 1;
    if (first < id) problems.add(missing(first, id - 1));
  };

  for (const { entries } of streamEntries(db, {})) {
    onProgress(`Checking the ledger: entry ${highest.ledgerEntry.toLocaleString("en")}`);
    for (const { id, tick, quantity, fromKind, fromId } of entries) {
      if (id <= highest.ledgerEntry) problems.add(`Ledger entry ${id} is stored twice, or out of order`);
      noteGapBefore(id);
      if (quantity <= 0) problems.add(`Ledger entry ${id} moves no units`);
      highest.ledgerEntry = Math.max(highest.ledgerEntry, id);
      highest.tick = Math.max(highest.tick, tick);
      if (fromKind === "ground") highest.groundStack = Math.max(highest.groundStack, groundSerial(fromId));
    }
    for (const problem of readTogether(db, () => missingRecords(db, entries, knownPlayers))) problems.add(problem);
  }
  noteGapBefore(issued + 1);

  const { counters, tick } = readMeta(db);
  const behind = (what: string, value: number | undefined, reached: number, rows = "the ledger") =>
    (value ?? 0) < reached ? [`${what} is ${value ?? "missing"}, which is behind ${rows} at ${reached}`] : [];
  return [
    ...problems,
    ...behind("The ledgerEntry counter", counters.ledgerEntry, highest.ledgerEntry),
    ...behind("The groundStack counter", counters.groundStack, highest.groundStack),
    ...behind("The tick", tick, highest.tick, "ledger"),
  ];
}

function missingRecords(db: Db, entries: readonly LedgerEntry[], knownPlayers: Set<string>): string[] {
  const problems: string[] = [];
  for (const deathId of new Set(entries.map((entry) => entry.deathId)))
    if (deathId !== null && readDeathsPlayer(db, deathId) === undefined)
      problems.push(`${deathId} is missing, though ledger names it`);
  for (const id of new Set(entries.filter(({ toKind }) => toKind === "gravestone").map(({ toId }) => toId)))
    if (!readGravestone(db, id)) problems.push(`${id} is missing, though ledger names it`);
  for (const playerId of entries.flatMap(playersOf)) {
    if (knownPlayers.has(playerId)) continue;
    knownPlayers.add(playerId);
    if (!db.select({ serial: players.serial }).from(players).where(eq(players.playerId, playerId)).get())
      problems.push(`Player ${JSON.stringify(playerId)} is missing, though ledger names them`);
  }
  return problems;
}
