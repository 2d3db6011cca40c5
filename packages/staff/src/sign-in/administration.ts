// What admins and `sexton staff` do about signing in. None of it loads better-auth.
import { UserError } from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { and, eq } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import { type ChangedBy, endSessions, identify, type Member, requireMember, updateMember } from "../members.ts";
import { ROLES, type Role } from "../roles.ts";
import { credentials } from "../schema.ts";
import { randomSecret } from "../secrets.ts";
import { secondFactorRoles, secondFactors } from "./schema.ts";
import { remember } from "./short-lived.ts";

export const SIGN_IN_LINK_MINUTES = 15;

export function readSecondFactorRoles(db: Db): Role[] {
  const rows = db.select().from(secondFactorRoles).all();
  return ROLES.filter((role) => rows.some((row) => row.role === role));
}

/** Holds at once, also for those who are signed in. */
export function setSecondFactorRoles(db: Db, roles: Role[], by: ChangedBy): Role[] {
  const to = ROLES.filter((role) => roles.includes(role));
  writeTogether(db, () => {
    const from = readSecondFactorRoles(db);
    if (from.join() === to.join()) return;
    db.delete(secondFactorRoles).run();
    for (const role of to) db.insert(secondFactorRoles).values({ role }).run();
    appendStaffAudit(db, { action: "auth.requireSecondFactor", ...by, details: { from, to } });
  });
  return to;
}

export function deleteSecondFactor(db: Db, member: Member): void {
  db.delete(secondFactors).where(eq(secondFactors.userId, member.id)).run();
  updateMember(db, member, { twoFactorEnabled: false });
}

/** Signs the account out everywhere, since the lost phone may be signed in. */
export function resetSecondFactor(db: Db, email: string, by: ChangedBy): void {
  writeTogether(db, () => {
    const member = requireMember(db, email);
    if (!member.hasSecondFactor) throw new UserError(`${member.name} has no second factor.`);
    deleteSecondFactor(db, member);
    endSessions(db, member);
    appendStaffAudit(db, { action: "account.resetSecondFactor", ...by, details: identify(member) });
  });
}

/** A token that signs its holder in once, whatever else is turned off or down. */
export function issueSignInToken(db: Db, email: string, by: ChangedBy): string {
  const token = randomSecret(24);
  writeTogether(db, () => {
    const member = requireMember(db, email);
    if (member.disabled) throw new UserError(`${member.name}'s account is disabled. Enable it first.`);
    remember(db, `link ${token}`, member.id, SIGN_IN_LINK_MINUTES * 60_000);
    appendStaffAudit(db, { action: "account.signInLink", ...by, details: identify(member) });
  });
  return token;
}

export const linkOf = ({ id }: Member) => and(eq(credentials.userId, id), eq(credentials.providerId, "oidc"));

/** Lets another identity at the provider take the account, as when someone was deleted there and made again. */
export function unlinkSingleSignOn(db: Db, email: string, by: ChangedBy): void {
  writeTogether(db, () => {
    const member = requireMember(db, email);
    if (!member.hasSingleSignOn) throw new UserError(`${member.name} isn't linked to single sign-on.`);
    db.delete(credentials).where(linkOf(member)).run();
    endSessions(db, member);
    appendStaffAudit(db, { action: "account.unlink", ...by, details: identify(member) });
  });
}
