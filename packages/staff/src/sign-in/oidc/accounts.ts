// Which account someone from the provider gets, and in what role.
import { randomUUID } from "node:crypto";
import { type Db, writeTogether } from "@sexton/sqlite";
import { and, eq } from "drizzle-orm";
import { appendStaffAudit } from "../../audit.ts";
import {
  endSessions,
  findMember,
  identify,
  insertMember,
  isNameTaken,
  listMembers,
  type Member,
  newMemberSchema,
  SINGLE_SIGN_ON_ACTOR,
  setRole,
  setWorlds,
  updateMember,
  writePasswordHash,
} from "../../members.ts";
import { credentials } from "../../schema.ts";
import { deleteSecondFactor, linkOf } from "../administration.ts";
import type { Problem } from "./problems.ts";
import type { Identity } from "./provider.ts";
import { type Grant, type GroupRole, grantFor } from "./settings.ts";

const BY = { actor: SINGLE_SIGN_ON_ACTOR };
/** Leaves room for a number after it. */
const MOST_NAME_CHARACTERS = 58;

/** A subject means something only at its own issuer. */
export const accountIdOf = ({ issuer, subject }: Identity) => `${issuer} ${subject}`;

export type Verdict = { member: Member } | { problem: Problem };

/** Finds, links or makes the account, and gives it the role of its groups. A refusal is audited. */
export function admitIdentity(db: Db, identity: Identity, roles: GroupRole[], address: string): Verdict {
  const grant = grantFor(identity.groups, roles);
  const email = newMemberSchema.shape.email.safeParse(identity.email).data;
  return writeTogether(db, () => {
    const linked = findLinked(db, identity);
    const refuse = (problem: Problem) => {
      const details = { address, method: "oidc", email, groupsSeen: identity.groups.length };
      appendStaffAudit(db, { action: "auth.signIn", actor: linked?.name, failureReason: problem, details });
      return { problem };
    };
    if (!grant) {
      if (linked) lapse(db, linked);
      return refuse("no_group");
    }
    if (linked) return linked.disabled ? refuse("account_disabled") : applyGrant(db, linked, grant);
    if (!email) return refuse("no_email");

    const existing = findMember(db, email);
    const obstacle = existing && obstacleToLinking(db, existing, identity);
    if (obstacle) return refuse(obstacle);
    const member = existing ?? insertMember(db, { name: freeName(db, identity, email), email, ...grant }, null, BY);
    link(db, member, identity);
    return applyGrant(db, member, grant);
  });
}

function findLinked(db: Db, identity: Identity): Member | undefined {
  const isTheirs = and(eq(credentials.providerId, "oidc"), eq(credentials.accountId, accountIdOf(identity)));
  const link = db.select().from(credentials).where(isTheirs).get();
  return link && listMembers(db).find(({ id }) => id === link.userId);
}

function obstacleToLinking(db: Db, member: Member, { issuer, isEmailVerified }: Identity): Problem | undefined {
  if (!isEmailVerified) return "email_not_verified";
  if (member.disabled) return "account_disabled";
  // An email that was passed on to a new colleague must not bring the old one's name. A new provider may link again.
  const link = db.select().from(credentials).where(linkOf(member)).get();
  return link?.accountId.startsWith(`${issuer} `) ? "email_taken" : undefined;
}

/** A password would outlast the person's groups, and whoever made the account may know it. */
function closeOtherWaysIn(db: Db, member: Member): void {
  writePasswordHash(db, member, null);
  deleteSecondFactor(db, member);
  endSessions(db, member);
}

function link(db: Db, member: Member, identity: Identity): void {
  const stamps = { createdAt: new Date(), updatedAt: new Date() };
  db.delete(credentials).where(linkOf(member)).run();
  db.insert(credentials)
    .values({ id: randomUUID(), userId: member.id, providerId: "oidc", accountId: accountIdOf(identity), ...stamps })
    .run();
  closeOtherWaysIn(db, member);
  const details = { ...identify(member), issuer: identity.issuer, passwordRemoved: member.hasPassword };
  appendStaffAudit(db, { action: "account.link", ...BY, details });
}

function lapse(db: Db, member: Member): void {
  closeOtherWaysIn(db, member);
  if (member.lapsed) return;
  updateMember(db, member, { lapsed: true });
  appendStaffAudit(db, { action: "account.lapse", ...BY, details: { ...identify(member), role: member.role } });
}

function applyGrant(db: Db, member: Member, { role, worlds }: Grant): Verdict {
  if (member.lapsed) updateMember(db, member, { lapsed: false });
  setRole(db, member.email, role, BY);
  if (worlds !== undefined) setWorlds(db, member.email, worlds, BY);
  return { member };
}

/** The provider's name for them, made fit for the audit log, and numbered if someone has it. */
function freeName(db: Db, { names }: Identity, email: string): string {
  const fit = (name: string) => {
    const visible = name
      .normalize("NFKC")
      .replace(/\s/g, " ")
      .replace(/[\p{C}\p{Default_Ignorable_Code_Point}\u2800()]/gu, "");
    return newMemberSchema.shape.name.safeParse(visible.slice(0, MOST_NAME_CHARACTERS)).data;
  };
  // Not the whole email, which only admins may see.
  const wanted = [...names, email.replace(/@.*/, "")].map(fit).find(Boolean) ?? "Staff member";
  let name = wanted;
  for (let number = 2; isNameTaken(db, name); number++) name = `${wanted} ${number}`;
  return name;
}
