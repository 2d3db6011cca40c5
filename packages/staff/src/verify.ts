import { existsSync } from "node:fs";
import {
  checkRules,
  checkStructure,
  closingAfter,
  connect,
  type Db,
  dataFiles,
  despiteDamage,
  explainingProblems,
  findMissingParts,
  migrationsApplied,
  migrationsPending,
  noGaps,
  type Rule,
  readTogether,
} from "@sexton/sqlite";
import { verifyStaffAudit } from "./audit.ts";
import * as personalTables from "./personal/schema.ts";
import { hashOfNote } from "./requests/notes.ts";
import * as requestTables from "./requests/schema.ts";
import { ROLES } from "./roles.ts";
import * as staffTables from "./schema.ts";

const listed = (words: readonly string[]) => words.map((word) => `'${word}'`).join(", ");

const RULES: Rule[] = [
  noGaps({ prefix: "Request ", numbers: "select id as n from requests" }),
  noGaps({ prefix: "Incident ", numbers: "select id as n from incidents" }),
  `select format('Request %d is in no known state', id) from requests
   where state not in (${listed(requestTables.REQUEST_STATES)})`,
  `select format('Request %d is %s, but has no record of what was sent', id, state) from requests
   where state in ('sending', 'delivered') and sent is null`,
  `select format('Request %d is waiting, but was delivered or closed', id) from requests
   where state in ('queued', 'waiting') and closed_at_ms is not null`,
  `select format('Staff member %s has no known role', json_quote(name)) from members where role not in (${listed(ROLES)})`,
  `select format('Staff member %s has no password', json_quote(name)) from members
   where id not in (select user_id from credentials)`,
  `select format('A note by %s on player %s disagrees with the audit log', json_quote(author), json_quote(player_id)) from (
     select author, player_id, note_hash(text) as hash, 1 as copies from notes
     union all select actor, player_id, iif(reason is null, details ->> 'sha256', note_hash(reason)), -1 from audit as added
     where action = 'note.add' and not exists (
       select 1 from audit where player_id = added.player_id and +action = 'player.erase' and id > added.id)
   ) group by author, player_id, hash having sum(copies) <> 0`,
];

export interface StaffVerdict {
  auditRows: number;
  problems: string[];
}

/** Checks a folder's staff file. A folder whose console has never run has none, which is no problem. */
export function verifyStaff(dataDir: string): StaffVerdict {
  const file = dataFiles(dataDir).staff;
  if (!existsSync(file)) return { auditRows: 0, problems: [] };
  return explainingProblems(file, () => closingAfter(connect(file, { readonly: true }), (db) => check(db, dataDir)));
}

function check(db: Db, dataDir: string): StaffVerdict {
  // Refuses a newer release's file. An older one is checked in the format that it has.
  migrationsPending(db, "staff");
  if (migrationsApplied(db) === 0) return { auditRows: 0, problems: ["The staff file is empty"] };
  db.$client.function("note_hash", (text) => hashOfNote(String(text)));
  const missing = readTogether(db, () => findMissingParts(db, "staff"));
  let auditRows = 0;
  const chain = despiteDamage("the staff audit log", () => {
    const { rows, problems } = verifyStaffAudit(dataDir);
    auditRows = rows;
    return problems;
  });
  const structure = checkStructure(db, "staff", { ...staffTables, ...requestTables, ...personalTables });
  return {
    auditRows,
    problems: [...new Set([...missing, ...structure, ...checkRules(db, "the staff file", RULES), ...chain])],
  };
}
