// The worlds' audit rows and the staff file's, read as one log.
import type { AskOptions, FleetWorld, MissingWorld } from "@sexton/fleet";
import { PAGE_ROWS, type Page, toPage } from "@sexton/protocol";
import type { Answers } from "@sexton/reader";
import { listStaffAuditValues, readLastStaffAuditId, type StaffAuditRow, searchStaffAudit } from "@sexton/staff";
import { z } from "zod";
import { askScope, leavingOut, readPlayerNames, type Scope } from "../server/across-worlds";
import { can } from "../server/permissions";
import { ANY_STAFF } from "./filters";
import { AS_OF, CURSOR, cursorAt, lastIdIn, newestFirst, type Position, placeIn, writeAsOf } from "./positions";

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
  asOf: z.string().regex(AS_OF, "is not a state of the log").optional(),
  cursor: z.string().regex(CURSOR, "is not a place in the log").optional(),
});
export type AuditQuery = z.output<typeof auditQuerySchema>;

export interface LogEntry extends Omit<Answers["audit"]["search"][number], "tick">, Position {
  /** Null in the staff file's rows. */
  tick: number | null;
  playerName: string | null;
  /** Of a row that was imported from a world's own staff file. */
  origin: { id: number; hash: string } | null;
}
type Row = Omit<LogEntry, "playerName">;

/** Colleagues' emails and addresses belong to their accounts, which only admins may read. */
function withoutAccountDetails({ email: _email, address: _address, ...details }: LogEntry["details"]) {
  return details;
}

/** Times are shown and chosen in whole seconds, so a period's last second is taken whole. */
export const endOfSecond = (timeMs: number) => Math.floor(timeMs / 1000) * 1000 + 999;

function searchFor({ action, player, actor, outcome, from, to }: AuditQuery, namesakes: string[], size: number) {
  return {
    action,
    outcome,
    playerIds: player === undefined ? undefined : [...new Set([player, ...namesakes])],
    ...(actor === ANY_STAFF ? { staffOnly: true } : { actor }),
    fromMs: from,
    toMs: to === undefined ? undefined : endOfSecond(to),
    limit: size + 1,
  };
}

/** A row may have been added between finding a file's end and searching it. */
const lastOf = (end: number, found: { id: number }[]) => Math.max(end, ...found.map(({ id }) => id));

async function searchWorld({ id: worldId, reader }: FleetWorld, query: AuditQuery, size: number) {
  const { player, once, approvedBy, givenTo, asOf, cursor } = query;
  // Until its worker first runs there is no world, and the log is the staff file's alone.
  if (!(await reader.world.status())) return undefined;
  const namesakes = player === undefined ? [] : await reader.audit.playersNamed({ name: player });
  const end = await reader.audit.lastId();
  const file = { source: "world", worldId } as const;
  const place = { lastId: lastIdIn(file, asOf), before: placeIn(file, cursor) };
  const found = await reader.audit.search({
    ...searchFor(query, namesakes, size),
    once,
    approvedBy,
    givenTo,
    ...place,
  });
  return {
    worldId,
    namesakes,
    lastId: lastOf(end, found),
    rows: found.map((row): Row => ({ ...row, ...file, origin: null })),
  };
}

function searchStaff({ staffDb, recordsOf }: Scope, query: AuditQuery, namesakes: string[], size: number) {
  const end = readLastStaffAuditId(staffDb);
  const file = { source: "staff", worldId: null } as const;
  const place = { lastId: lastIdIn(file, query.asOf), before: placeIn(file, query.cursor) };
  const canMatch = (query.approvedBy ?? query.givenTo) === undefined;
  const found = canMatch
    ? searchStaffAudit(staffDb, { ...searchFor(query, namesakes, size), ...place }, recordsOf)
    : [];
  return { lastId: lastOf(end, found), rows: found.map(fromStaffFile) };
}

function fromStaffFile({ origin, ...row }: StaffAuditRow): Row {
  const ofWorldsOnly = { tick: null, approvedBy: null, value: null, otherPlayer: null };
  return { ...row, ...ofWorldsOnly, source: "staff", origin: origin && { id: origin.id, hash: origin.hash } };
}

interface LogPage extends Page<LogEntry> {
  /** The last row of each file when this was read. A time would not do, since a tick's rows are stored after it. */
  asOf: string;
  /** The worlds whose own rows this page lacks. */
  missing: MissingWorld[];
}

/** A page of the log, as this member may see it. */
export async function readLog(
  scope: Scope,
  query: AuditQuery,
  size = PAGE_ROWS,
  options?: AskOptions,
): Promise<LogPage> {
  const { answers, missing } = await askScope(scope, (world) => searchWorld(world, query, size), options);
  const worlds = answers.flatMap(({ answer }) => answer ?? []);
  const staff = searchStaff(
    scope,
    query,
    worlds.flatMap(({ namesakes }) => namesakes),
    size,
  );
  const merged = [...worlds, staff].flatMap(({ rows }) => rows).sort(newestFirst);
  const { rows, nextCursor } = toPage(merged, size, (row) => cursorAt(row, scope.hasWorldsFile));

  const notYetMade = answers.filter(({ answer }) => !answer);
  const nameOf = await readPlayerNames(leavingOut(scope, [...missing, ...notYetMade]), rows);
  const seesAccounts = can(scope.member.role, "manageStaff");
  const entries = rows.map((row) => ({
    ...row,
    playerName: row.playerId === null ? null : nameOf(row.worldId, row.playerId),
    details: seesAccounts ? row.details : withoutAccountDetails(row.details),
  }));
  return { rows: entries, nextCursor, asOf: query.asOf ?? writeAsOf(worlds, staff, scope.hasWorldsFile), missing };
}

/** Every action and actor in the log, as far as the worlds answer. */
export async function readChoices(scope: Scope) {
  const { answers } = await askScope(scope, async ({ reader }) =>
    (await reader.world.status()) ? reader.audit.choices() : { actions: [], actors: [] },
  );
  const every = (field: "action" | "actor") => {
    const ofWorlds = answers.flatMap(({ answer }) => answer[`${field}s`]);
    return [...new Set([...ofWorlds, ...listStaffAuditValues(scope.staffDb, field)])].sort();
  };
  return { actions: every("action"), actors: every("actor") };
}
