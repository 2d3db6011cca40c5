import type { Catalog, Counters, RandomState } from "@sexton/sim";
import { flag, json } from "@sexton/sqlite";
import { blob, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The one row that says what this world is and how far it has got. */
export const world = sqliteTable("world", {
  worldId: text().primaryKey(),
  demo: flag(),
  createdAtMs: integer().notNull(),
  tick: integer().notNull(),
  /** The wall time of `tick`. */
  timeMs: integer().notNull(),
  random: json<RandomState>().notNull(),
  counters: json<Counters>().notNull(),
  catalogId: integer().notNull(),
  /** Every player's holdings row reflects the ledger at least this far. */
  savedThroughEntry: integer().notNull(),
  /** The opening balances stand for the ledger up to here. */
  prunedThroughEntry: integer().notNull(),
  /** The end of the audit chain, kept here so that rows cut from its end are missed. */
  auditHash: text().notNull(),
});

/** Each version of the manifests and rules that the world runs on, or that a checkpoint needs. */
export const catalogs = sqliteTable("catalogs", {
  id: integer().primaryKey({ autoIncrement: true }),
  catalog: json<Catalog>().notNull(),
});

export const checkpoints = sqliteTable("checkpoints", {
  id: integer().primaryKey(),
  /** The state is as of the end of this tick, and before anything that a start does. */
  tick: integer().notNull(),
  timeMs: integer().notNull(),
  reason: text({ enum: ["start", "hourly", "backup_restored"] }).notNull(),
  simulationVersion: integer().notNull(),
  catalogId: integer().notNull(),
  /** A `WorldState`, as gzipped JSON. */
  state: blob({ mode: "buffer" }).notNull(),
});
