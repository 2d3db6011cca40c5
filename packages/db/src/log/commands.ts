import type { Input, Result, TickInput } from "@sexton/sim";
import { eq, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { prepareInsert } from "../connection/insert.ts";
import { perConnection } from "../connection/statements.ts";
import { commandIds, commandLog } from "../schema/index.ts";
import { packJson, unpackJson } from "./packing.ts";

const statements = perConnection((db) => ({
  log: prepareInsert(db, commandLog),
  remember: prepareInsert(db, commandIds, { except: ["serial"] }),
  tick: db
    .select()
    .from(commandLog)
    .where(eq(commandLog.tick, sql.placeholder("tick")))
    .prepare(),
  known: db
    .select({ id: commandIds.id, tick: commandIds.tick, position: commandIds.position })
    .from(commandIds)
    .where(sql`${commandIds.id} in (select value from json_each(${sql.placeholder("ids")}))`)
    .prepare(),
}));

export function logCommands(db: Db, tick: number, input: TickInput, results: readonly Result[]): void {
  if (input.commands.length === 0 && input.notices.length === 0) return;
  const { log, remember } = statements(db);
  log([{ tick, input: packJson(input), results: packJson(results) }]);
  const ids: (typeof commandIds.$inferInsert)[] = [];
  input.commands.forEach((command, position) => {
    if (command.type !== "rejected" && command.id !== undefined) ids.push({ id: command.id, tick, position });
  });
  remember(ids);
}

export interface LoggedTick {
  input: TickInput;
  results: Result[];
}

/** Undefined for a tick that had no input. */
export function readLoggedTick(db: Db, tick: number): LoggedTick | undefined {
  const row = statements(db).tick.get({ tick });
  return row && { input: unpackJson(row.input), results: unpackJson(row.results) };
}

export interface AnsweredCommand {
  command: Input;
  result: Result;
}

/** The commands that already ran under any of these ids, with what they answered. */
export function findAnswered(db: Db, ids: readonly string[]): Map<string, AnsweredCommand> {
  const answered = new Map<string, AnsweredCommand>();
  if (ids.length === 0) return answered;
  let open: { tick: number; logged?: LoggedTick } | undefined;
  for (const { id, tick, position } of statements(db)
    .known.all({ ids: JSON.stringify(ids) })
    .sort((a, b) => a.tick - b.tick)) {
    if (open?.tick !== tick) open = { tick, logged: readLoggedTick(db, tick) };
    const [command, result] = [open.logged?.input.commands[position], open.logged?.results[position]];
    if (!command || !result)
      throw new Error(`The command log has lost tick ${tick}, which command ${JSON.stringify(id)} ran in`);
    answered.set(id, { command, result });
  }
  return answered;
}
