import { type Db, writeTogether } from "@sexton/sqlite";
import { and, desc, eq, gt, lt, ne } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import type { Member } from "../members.ts";
import { members, sessions } from "../schema.ts";

const MOST_BROWSER_CHARACTERS = 300;

export type SignInMethod = typeof sessions.$inferSelect.method;

export interface Session {
  sessionId: string;
  member: Member;
  method: SignInMethod;
  /** Their role needs a second factor, and they have none. Adding one is all that they may do. */
  mustEnrol: boolean;
}

/** The request that someone is making. `address` must not be one that they could have made up. */
export interface Visitor {
  headers: Headers;
  address: string;
}

interface SignIn {
  member: Member;
  /** Of the session that better-auth has made, whose cookie has not been sent yet. */
  token: string;
  method: SignInMethod;
  details?: Record<string, unknown>;
}

export function recordSignIn(db: Db, { member, token, method, details }: SignIn, { headers, address }: Visitor): void {
  const userAgent = headers.get("user-agent")?.slice(0, MOST_BROWSER_CHARACTERS) ?? null;
  writeTogether(db, () => {
    db.update(sessions).set({ method, ipAddress: address, userAgent }).where(eq(sessions.token, token)).run();
    db.update(members).set({ lastSignInMs: Date.now() }).where(eq(members.id, member.id)).run();
    db.delete(sessions).where(lt(sessions.expiresAt, new Date())).run();
    appendStaffAudit(db, { action: "auth.signIn", actor: member.name, details: { address, method, ...details } });
  });
}

/** The member's own, newest first. */
export function listSignIns(db: Db, { member, sessionId }: Session) {
  return db
    .select()
    .from(sessions)
    .where(and(eq(sessions.userId, member.id), gt(sessions.expiresAt, new Date())))
    .orderBy(desc(sessions.createdAt))
    .all()
    .map(({ id, method, ipAddress, userAgent, createdAt, expiresAt }) => ({
      id,
      method,
      address: ipAddress || null,
      userAgent: userAgent || null,
      startedMs: createdAt.getTime(),
      endsMs: expiresAt.getTime(),
      isCurrent: id === sessionId,
    }));
}

/** Ends one of the member's other sign-ins or, with no `id`, all of them. Gives the number ended. */
export function endOtherSignIns(db: Db, { member, sessionId }: Session, id?: string): number {
  const chosen = id === undefined ? undefined : eq(sessions.id, id);
  return writeTogether(db, () => {
    const { changes: ended } = db
      .delete(sessions)
      .where(and(eq(sessions.userId, member.id), ne(sessions.id, sessionId), chosen))
      .run();
    if (ended > 0) appendStaffAudit(db, { action: "auth.endSignIns", actor: member.name, details: { ended } });
    return ended;
  });
}
