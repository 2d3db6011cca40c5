import type { Command, Result } from "@sexton/protocol";
import { commandOf, type TickInput } from "@sexton/sim";
import { type Db, perConnection, prepareInsert, readTogether } from "@sexton/sqlite";
import { eq, sql } from "drizzle-orm";
import { namesOf } from "../names/names.ts";
import { commandLog } from "../schema/index.ts";
import { findIds, idsIn, type KnownId, rememberIds } from "./ids.ts";
import { type LoggedTick, linesOf, type Part, packTick, parseLine, partsOf, unpackTick } from "./tick-row.ts";

export type { LoggedTick };

const statements = perConnection((db) => {
  const { tick, parts, commands } = commandLog;
  const isGiven = eq(tick, sql.placeholder("tick"));
  return {
    log: prepareInsert(db, commandLog),
    row: db.select().from(commandLog).where(isGiven).prepare(),
    commands: db.select({ tick, parts, commands }).from(commandLog).where(isGiven).prepare(),
  };
});

/** Call inside `writeTogether`. */
export function logCommands(db: Db, tick: number, input: TickInput, results: readonly Result[]): void {
  if (input.commands.length === 0 && input.notices.length === 0 && !input.reload) return;
  statements(db).log([packTick(namesOf(db), tick, input, results)]);
  rememberIds(db, tick, idsIn(input.commands));
}

/** Undefined for a tick that had no input. */
export function readLoggedTick(db: Db, tick: number): LoggedTick | undefined {
  const row = statements(db).row.get({ tick });
  return row && unpackTick(namesOf(db), row);
}

export interface AnsweredCommand {
  command: Command;
  result: Result;
}

/** How much of the log, as stored, `findAnswered` would unpack for these ids. */
export function bytesToFindAnswered(db: Db, ids: readonly string[]): number {
  let bytes = 0;
  forEachPartWith(db, ids, (part) => {
    bytes += part.packed.length;
  });
  return bytes;
}

/** The commands that already ran under any of these ids, with what they answered. */
export function findAnswered(db: Db, ids: readonly string[]): Map<string, AnsweredCommand> {
  const answered = new Map<string, AnsweredCommand>();
  forEachPartWith(db, ids, (part, held) => {
    const lines = linesOf(part);
    for (const known of held) {
      const [input, result] = parseLine(lines[known.position - part.first]) ?? [];
      const command = input && commandOf(input);
      if (command?.id !== known.id || !result) throw lost(known);
      answered.set(known.id, { command, result });
    }
  });
  return answered;
}

const lost = ({ id, tick }: KnownId) =>
  new Error(`The command log has lost tick ${tick}, which command ${JSON.stringify(id)} ran in`);

/** Visits each part of the log that holds any of `ids`, once. */
function forEachPartWith(db: Db, ids: readonly string[], visit: (part: Part, held: KnownId[]) => void): void {
  readTogether(db, () => {
    for (const [tick, ofTick] of groupBy(findIds(db, ids), ({ tick }) => tick)) {
      const row = statements(db).commands.get({ tick });
      const parts = row ? partsOf(row) : [];
      const partOf = (known: KnownId) => {
        const part = parts.find(({ end }) => known.position < end);
        if (!part) throw lost(known);
        return part;
      };
      for (const [part, held] of groupBy(ofTick, partOf)) visit(part, held);
    }
  });
}

/** `Map.groupBy`, which Node 20 lacks. */
function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
