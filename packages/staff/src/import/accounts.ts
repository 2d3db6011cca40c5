// An imported account can do what it could before and no more, and one that is already here stays as it is.
import type { Db } from "@sexton/sqlite";
import { eq } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import { type ChangedBy, findMember, listMembers, type Member, setWorlds } from "../members.ts";
import { credentials, members } from "../schema.ts";
import { secondFactors } from "../sign-in/schema.ts";
import { includesWorld } from "../worlds.ts";

type Account = Pick<Member, "name" | "email" | "role" | "worlds" | "disabled">;

/** An account that was not imported, because one here has its email or, failing that, its name. */
export interface Clash {
  by: "email" | "name";
  theirs: Account;
  ours: Account;
}

export interface ImportedAccounts {
  members: Account[];
  /** The emails of those who were given the world, as was asked. */
  extended: string[];
  clashes: Clash[];
  /** Each person's name here, by their name there. */
  names: Map<string, string>;
}

const accountOf = ({ name, email, role, worlds, disabled }: Account) => ({ name, email, role, worlds, disabled });

export function importAccounts(source: Db, db: Db, worldId: string, by: ChangedBy, extend: boolean): ImportedAccounts {
  const imported: ImportedAccounts = { members: [], extended: [], clashes: [], names: new Map() };
  const byName = new Map(listMembers(db).map((member) => [member.name.toLowerCase(), member]));
  for (const row of source.select().from(members).orderBy(members.email).all()) {
    // Whoever was limited to other worlds had no way into this one.
    const theirs = { ...row, worlds: [worldId], disabled: row.disabled || !includesWorld(row.worlds, worldId) };
    const sameEmail = findMember(db, theirs.email);
    const ours = sameEmail ?? byName.get(theirs.name.toLowerCase());
    if (!ours) {
      addAccount(source, db, theirs, by);
      imported.members.push(accountOf(theirs));
      continue;
    }
    if (sameEmail) imported.names.set(theirs.name, sameEmail.name);
    const isAlike = sameEmail && ours.role === theirs.role && ours.disabled === theirs.disabled;
    const extending = isAlike && extend && !ours.disabled && !includesWorld(ours.worlds, worldId);
    if (extending) {
      setWorlds(db, ours.email, [...(ours.worlds ?? []), worldId], by);
      imported.extended.push(ours.email);
    } else if (!(isAlike && ours.id === theirs.id && includesWorld(ours.worlds, worldId))) {
      imported.clashes.push({ by: sameEmail ? "email" : "name", theirs: accountOf(theirs), ours: accountOf(ours) });
    }
  }
  return imported;
}

/** With its password, its second factor and its link to single sign-on, and without its sessions. */
function addAccount(source: Db, db: Db, member: typeof members.$inferSelect, by: ChangedBy): void {
  const { id, name, email, role, worlds, disabled } = member;
  db.insert(members).values(member).run();
  db.insert(credentials)
    .values(source.select().from(credentials).where(eq(credentials.userId, id)).all())
    // Someone whose email changed at the provider may be linked to another account here.
    .onConflictDoNothing()
    .run();
  const secondFactor = source.select().from(secondFactors).where(eq(secondFactors.userId, id)).get();
  if (secondFactor) db.insert(secondFactors).values(secondFactor).run();
  appendStaffAudit(db, { action: "account.import", ...by, details: { member: name, email, role, worlds, disabled } });
}
