import { AUDIT_CURSOR, type LogEntry, listAuditLog } from "@sexton/db/audit-log";
import type { Member } from "@sexton/db/staff";
import { z } from "zod";
import { can } from "../access/permissions";
import type { Services } from "../server/services";
import { ANY_STAFF } from "./filters";

export const auditQuerySchema = z.object({
  action: z.string().optional(),
  player: z.string().trim().optional(),
  actor: z.string().optional(),
  outcome: z.enum(["succeeded", "failed"]).optional(),
  from: z.number().optional(),
  to: z.number().optional(),
  cursor: z.string().regex(AUDIT_CURSOR, "is not a place in the log").optional(),
});
export type AuditQuery = z.output<typeof auditQuerySchema>;

export type AuditReader = Pick<Services, "staffDb" | "worldFile"> & { member: Member };

export const auditFilesOf = ({ staffDb, worldFile }: AuditReader) => ({ staff: staffDb, world: worldFile.find()?.db });

/** Colleagues' emails and addresses belong to their accounts, which only admins may read. */
function withoutAccountDetails(entry: LogEntry): LogEntry {
  const { email: _email, address: _address, ...details } = entry.details;
  return { ...entry, details };
}

/** A page of the log, as this member may see it. */
export function readLog(reader: AuditReader, { actor, from, to, ...query }: AuditQuery, size?: number) {
  const who = actor === ANY_STAFF ? { staffOnly: true } : { actor };
  // Times are shown and chosen in whole seconds, so the last second is taken whole.
  const when = { fromMs: from, toMs: to === undefined ? undefined : Math.floor(to / 1000) * 1000 + 999 };
  const page = listAuditLog(auditFilesOf(reader), { ...query, ...who, ...when }, size);
  return can(reader.member.role, "manageStaff") ? page : { ...page, rows: page.rows.map(withoutAccountDetails) };
}
