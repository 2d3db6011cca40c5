// The world's audit rows and the staff file's, read as one log.
import { PAGE_ROWS, type Page, toPage } from "@sexton/protocol";
import type { Answers } from "@sexton/reader";
import { listStaffAuditValues, type Member, readLastStaffAuditId, searchStaffAudit } from "@sexton/staff";
import { z } from "zod";
import { can } from "../server/permissions";
import type { Services } from "../server/services";
import { ANY_STAFF } from "./filters";

const CURSOR = /^(\d{1,15})\.(world|staff)\.(\d{1,15})$/;

export const auditQuerySchema = z.object({
  action: z.string().optional(),
  /** An id, a name, or part of a name. */
  player: z.string().trim().optional(),
  actor: z.string().optional(),
  outcome: z.enum(["succeeded", "failed"]).optional(),
  from: z.number().optional(),
  to: z.number().optional(),
  once: z.boolean().optional(),
  approvedBy: z.string().optional(),
  givenTo: z.string().optional(),
  /** From an earlier answer: leaves out the rows that were added since. */
  asOf: z
    .string()
    .regex(/^\d{1,15}\.\d{1,15}$/, "is not a state of the log")
    .optional(),
  cursor: z.string().regex(CURSOR, "is not a place in the log").optional(),
});
export type AuditQuery = z.output<typeof auditQuerySchema>;

export type AuditContext = Pick<Services, "staffDb" | "reader"> & { member: Member };

type Source = "world" | "staff";

export interface LogEntry extends Omit<Answers["audit"]["search"][number], "tick"> {
  source: Source;
  /** Null in the staff file's rows. */
  tick: number | null;
  playerName: string | null;
}
type Row = Omit<LogEntry, "playerName">;

/** Newest first. Within a millisecond the world's rows come before the staff file's, and higher ids before lower. */
function newestFirst(a: Row, b: Row): number {
  return b.timeMs - a.timeMs || Number(a.source === "staff") - Number(b.source === "staff") || b.id - a.id;
}

/** Where the cursor lies among the rows of one file, in the order above. */
function placeIn(source: Source, cursor = "") {
  const [, timeMs, cursorSource, id] = CURSOR.exec(cursor) ?? [];
  if (timeMs === undefined) return undefined;
  const idInOtherFile = source === "staff" ? Number.MAX_SAFE_INTEGER : 0;
  return { timeMs: Number(timeMs), id: source === cursorSource ? Number(id) : idInOtherFile };
}

/** Colleagues' emails and addresses belong to their accounts, which only admins may read. */
function withoutAccountDetails({ email: _email, address: _address, ...details }: LogEntry["details"]) {
  return details;
}

/** Times are shown and chosen in whole seconds, so a period's last second is taken whole. */
export const endOfSecond = (timeMs: number) => Math.floor(timeMs / 1000) * 1000 + 999;

interface LogPage extends Page<LogEntry> {
  /** The last row of each file when this was read. A time would not do, since a tick's rows are stored after it. */
  asOf: string;
}

/** A page of the log, as this member may see it. */
export async function readLog(context: AuditContext, query: AuditQuery, size = PAGE_ROWS): Promise<LogPage> {
  const { action, player, actor, outcome, from, to, once, approvedBy, givenTo, cursor } = query;
  // Until its worker first runs there is no world, and the log is the staff file's alone.
  const world = (await context.reader.world.status()) ? context.reader.audit : undefined;
  const namesakes = player !== undefined && world ? await world.playersNamed({ name: player }) : [];
  const search = {
    action,
    outcome,
    playerIds: player === undefined ? undefined : [...new Set([player, ...namesakes])],
    ...(actor === ANY_STAFF ? { staffOnly: true } : { actor }),
    fromMs: from,
    toMs: to === undefined ? undefined : endOfSecond(to),
    limit: size + 1,
  };
  const endOfWorld = (await world?.lastId()) ?? 0;
  const endOfStaff = readLastStaffAuditId(context.staffDb);
  const [lastOfWorld, lastOfStaff] = query.asOf?.split(".").map(Number) ?? [];
  const inWorld = { ...search, once, approvedBy, givenTo, lastId: lastOfWorld, before: placeIn("world", cursor) };
  const inStaff = { ...search, lastId: lastOfStaff, before: placeIn("staff", cursor) };
  const worldRows = (await world?.search(inWorld)) ?? [];
  const staffRows = (approvedBy ?? givenTo) === undefined ? searchStaffAudit(context.staffDb, inStaff) : [];
  // A row may have been added between finding a file's end and searching it.
  const lastId = (end: number, found: { id: number }[]) => Math.max(end, ...found.map(({ id }) => id));
  const asOf = query.asOf ?? `${lastId(endOfWorld, worldRows)}.${lastId(endOfStaff, staffRows)}`;
  const merged = [
    ...worldRows.map((row): Row => ({ ...row, source: "world" })),
    ...staffRows.map(
      (row): Row => ({ ...row, tick: null, approvedBy: null, value: null, otherPlayer: null, source: "staff" }),
    ),
  ].sort(newestFirst);
  const { rows, nextCursor } = toPage(merged, size, ({ timeMs, source, id }) => `${timeMs}.${source}.${id}`);

  const names = new Map(
    await world?.playerNames({ playerIds: [...new Set(rows.flatMap((row) => row.playerId ?? []))] }),
  );
  const seesAccounts = can(context.member.role, "manageStaff");
  const entries = rows.map((row) => ({
    ...row,
    playerName: row.playerId === null ? null : (names.get(row.playerId) ?? row.playerId),
    details: seesAccounts ? row.details : withoutAccountDetails(row.details),
  }));
  return { rows: entries, nextCursor, asOf };
}

/** Every action and actor in the log. */
export async function readChoices({ reader, staffDb }: AuditContext) {
  const ofWorld = (await reader.world.status()) ? await reader.audit.choices() : { actions: [], actors: [] };
  const join = (one: string[], other: string[]) => [...new Set([...one, ...other])].sort();
  return {
    actions: join(ofWorld.actions, listStaffAuditValues(staffDb, "action")),
    actors: join(ofWorld.actors, listStaffAuditValues(staffDb, "actor")),
  };
}
