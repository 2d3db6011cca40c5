import { UserError } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { verifyPassword } from "better-auth/crypto";
import { appendStaffAudit } from "../audit.ts";
import { FieldError } from "../field-error.ts";
import { findMember, identify, type Member, readPasswordHash } from "../members.ts";
import { digest } from "../secrets.ts";
import { SignInAttempts } from "./attempts.ts";
import type { Visitor } from "./sessions.ts";

export class TooManyAttempts extends UserError {
  constructor(minutes: number) {
    super(`Too many failed attempts. Try again in ${minutes} minute${minutes === 1 ? "" : "s"}.`);
  }
}

export type AuditFailure = (failureReason: string) => void;

/** Audits a member's failures at a change to their own account. */
export function failuresOf(db: Db, member: Member, action: string): AuditFailure {
  return (failureReason) =>
    appendStaffAudit(db, { action, actor: member.name, failureReason, details: identify(member) });
}

/** Failures count against one password and second factor, so a reset lifts a lock-out, whichever process makes it. */
function countedAs(db: Db, email: string): string {
  const member = findMember(db, email);
  // What names no account may be a password in the wrong box, so too little of it is kept to work it out.
  if (!member) return digest(email).slice(0, 4);
  return `${member.id} ${readPasswordHash(db, member)} ${member.hasSecondFactor}`;
}

/** Counts a guess at an account's password or code, or throws if there have been too many. */
export function admitGuess(db: Db, email: string, { address }: Visitor, audit: AuditFailure) {
  const attempt = new SignInAttempts(db).admit(countedAs(db, email), address);
  if (attempt.admitted) return attempt;
  // One row a lock-out, or a stranger could fill the disk with them.
  if (attempt.firstRefusal) audit("rate_limited");
  throw new TooManyAttempts(Math.ceil(attempt.waitMs / 60_000));
}

/** Throws unless `current` is the member's password, so that an unattended browser can't make the change `action`. */
export async function confirmPassword(db: Db, member: Member, current: string, visitor: Visitor, action: string) {
  const hash = readPasswordHash(db, member);
  if (!hash) throw new UserError("Your account has no password: it uses single sign-on.");
  const audit = failuresOf(db, member, action);
  const attempt = admitGuess(db, member.email, visitor, audit);
  if (!(await verifyPassword({ hash, password: current }))) {
    audit("wrong_password");
    throw new FieldError("current", "That isn't your current password.");
  }
  attempt.succeeded();
}
