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
  noRowsBeforeChain,
  type Rule,
  readTogether,
} from "@sexton/sqlite";
import { checkAudit, namesWorlds } from "./audit.ts";
import * as keyTables from "./keys/schema.ts";
import * as personalTables from "./personal/schema.ts";
import { hashOfNote } from "./requests/notes.ts";
import * as requestTables from "./requests/schema.ts";
import { ROLES } from "./roles.ts";
import * as staffTables from "./schema.ts";
import * as webhookTables from "./webhooks/schema.ts";

const listed = (words: readonly string[]) => words.map((word) => `'${word}'`).join(", ");

const RULES: Rule[] = [
  noRowsBeforeChain("staff audit log"),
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
];

/** `erasing` narrows down which of a player's later erasures account for a note that is gone. */
const notesAreAudited = (world: string, erasing: string): Rule =>
  `select format('A note by %s on player %s disagrees with the audit log', json_quote(author), json_quote(player_id)) from (
     select ${world} as world, author, player_id, note_hash(text) as hash, 1 as copies from notes
     union all select ${world}, actor, player_id, iif(reason is null, details ->> 'sha256', note_hash(reason)), -1
     from audit as added where action = 'note.add' and not exists (
       select 1 from audit where player_id = added.player_id and +action = 'player.erase' and id > added.id and ${erasing})
   ) group by world, author, player_id, hash having sum(copies) <> 0`;

const ONE_WORLD_RULES: Rule[] = [notesAreAudited("null", "true")];

const MANY_WORLDS_RULES: Rule[] = [
  // An imported erasure stands later in the chain than notes that were written here after it.
  notesAreAudited(
    "coalesce(world_id, '')",
    "world_id is added.world_id and (origin is null or added.origin is not null or time_ms >= added.time_ms)",
  ),
  // The hashes of these rows don't cover their world.
  `select format('staff audit log: row %d was moved to another world', id) from audit, old_records
   where id <= last_audit_id and audit.world_id is not old_records.world_id`,
  `select format('Request %d is not of the world of its incident', requests.id) from requests
   join incidents on incidents.id = incident_id where incidents.world_id <> requests.world_id`,
];

export interface StaffVerdict {
  auditRows: number;
  problems: string[];
}

/** Checks a folder's staff file. A folder whose console has never run has none, which is no problem. */
export function verifyStaff(dataDir: string): StaffVerdict {
  const file = dataFiles(dataDir).staff;
  if (!existsSync(file)) return { auditRows: 0, problems: [] };
  return explainingProblems(file, () => verifyStaffFile(file));
}

export const verifyStaffFile = (file: string): StaffVerdict => closingAfter(connect(file, { readonly: true }), check);

function check(db: Db): StaffVerdict {
  // Refuses a newer release's file. An older one is checked in the format that it has.
  migrationsPending(db, "staff");
  if (migrationsApplied(db) === 0) return { auditRows: 0, problems: ["The staff file is empty"] };
  db.$client.function("note_hash", (text) => hashOfNote(String(text)));
  const missing = readTogether(db, () => findMissingParts(db, "staff"));
  let auditRows = 0;
  const chain = despiteDamage("the staff audit log", () => {
    const { rows, problems } = explainingProblems(db.$client.name, () => readTogether(db, () => checkAudit(db)));
    auditRows = rows;
    return problems;
  });
  const structure = checkStructure(db, "staff", {
    ...staffTables,
    ...requestTables,
    ...personalTables,
    ...keyTables,
    ...webhookTables,
  });
  const rules = [...RULES, ...(namesWorlds(db) ? MANY_WORLDS_RULES : ONE_WORLD_RULES)];
  return {
    auditRows,
    problems: [...new Set([...missing, ...structure, ...checkRules(db, "the staff file", rules), ...chain])],
  };
}
