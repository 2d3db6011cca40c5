import { createHash } from "node:crypto";
import { UserError } from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { isAPIError } from "better-auth/api";
import { verifyPassword } from "better-auth/crypto";
import { betterAuth } from "better-auth/minimal";
import { eq, lt } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import { FieldError } from "../field-error.ts";
import { findMember, type Member, setPassword } from "../members.ts";
import { credentials, members, sessions, verifications } from "../schema.ts";
import { randomSecret, readSecret, writeSecret } from "../secrets.ts";
import { SignInAttempts } from "./attempts.ts";

const SESSION_SECONDS = 7 * 24 * 60 * 60;

export class TooManyAttempts extends UserError {}

export interface Session {
  sessionId: string;
  member: Member;
}

/** The request that someone is making. `address` must not be one that they could have made up. */
export interface Visitor {
  headers: Headers;
  address: string;
}

function cookieKey(db: Db): string {
  return writeTogether(db, () => {
    const key = readSecret(db, "cookie_key") ?? randomSecret(32);
    writeSecret(db, "cookie_key", key);
    return key;
  });
}

// None of better-auth's routes is served: it is only called from here. So there is no sign-up to switch off.
function createAuth(db: Db, publicUrl: string | undefined) {
  const secret = cookieKey(db);
  const schema = { user: members, session: sessions, account: credentials, verification: verifications };
  return betterAuth({
    secret,
    // Only its scheme matters: https makes the cookie Secure.
    baseURL: publicUrl ?? "http://localhost",
    database: drizzleAdapter(db, { provider: "sqlite", schema }),
    user: { additionalFields: { role: { type: "string", input: false } } },
    emailAndPassword: { enabled: true, disableSignUp: true },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    // Cookies don't tell ports apart, so each world's console on a host needs a name of its own.
    advanced: { cookiePrefix: `sexton-${createHash("sha256").update(secret).digest("hex").slice(0, 8)}` },
    logger: { level: "error" },
    telemetry: { enabled: false },
  });
}

/** Signs staff in and out, and audits it. Methods that change a cookie return its `Set-Cookie` values. */
export class StaffAuth {
  readonly #db: Db;
  readonly #api: ReturnType<typeof createAuth>["api"];
  readonly #attempts = new SignInAttempts();

  constructor(db: Db, publicUrl?: string) {
    this.#db = db;
    this.#api = createAuth(db, publicUrl).api;
  }

  /** Read from the database each time, so that a new role or a disabled account takes effect at once. */
  async session(headers: Headers): Promise<Session | null> {
    const found = await this.#api.getSession({ headers });
    const member = found && findMember(this.#db, found.user.email);
    return member && !member.disabled ? { sessionId: found.session.id, member } : null;
  }

  async signIn(typedEmail: string, password: string, { address }: Visitor): Promise<string[]> {
    const email = typedEmail.trim().toLowerCase();
    const member = findMember(this.#db, email);
    // What was typed for an unknown account is left out: it may be a password in the wrong box.
    const audit = (failureReason?: string) =>
      appendStaffAudit(this.#db, { action: "auth.signIn", actor: member?.name, failureReason, details: { address } });

    const attempt = this.#admit(email, address, audit);
    const signedIn = await this.#startSession(email, password);
    if (!signedIn || !member) {
      audit(member ? "wrong_password" : "unknown_account");
      throw new UserError("The email or password is wrong.");
    }
    if (member.disabled) {
      this.#db.delete(sessions).where(eq(sessions.userId, member.id)).run();
      audit("account_disabled");
      throw new UserError("This account is disabled. An admin can enable it.");
    }
    attempt.succeeded();
    writeTogether(this.#db, () => {
      this.#db.update(members).set({ lastSignInMs: Date.now() }).where(eq(members.id, member.id)).run();
      this.#db.delete(sessions).where(lt(sessions.expiresAt, new Date())).run();
      audit();
    });
    return signedIn.headers.getSetCookie();
  }

  async signOut({ sessionId, member }: Session, { headers }: Visitor): Promise<string[]> {
    // Ended here, since better-auth only logs a failure to end it.
    writeTogether(this.#db, () => {
      this.#db.delete(sessions).where(eq(sessions.id, sessionId)).run();
      appendStaffAudit(this.#db, { action: "auth.signOut", actor: member.name });
    });
    const signedOut = await this.#api.signOut({ headers, returnHeaders: true });
    return signedOut.headers.getSetCookie();
  }

  async changePassword(
    session: Session,
    input: { current: string; password: string },
    visitor: Visitor,
  ): Promise<void> {
    const { email, name: actor } = session.member;
    const audit = (failureReason: string) =>
      appendStaffAudit(this.#db, {
        action: "account.setPassword",
        actor,
        failureReason,
        details: { member: actor, email },
      });

    const attempt = this.#admit(email, visitor.address, audit);
    const hash = this.#passwordHash(email);
    if (!hash || !(await verifyPassword({ hash, password: input.current }))) {
      audit("wrong_password");
      throw new FieldError("current", "That isn't your current password.");
    }
    attempt.succeeded();
    await setPassword(this.#db, { email, password: input.password, keepSessionId: session.sessionId }, { actor });
  }

  #passwordHash(email: string): string | undefined {
    const member = findMember(this.#db, email);
    const stored = member && this.#db.select().from(credentials).where(eq(credentials.userId, member.id)).get();
    return stored?.password ?? undefined;
  }

  /** Failures count against one password, so a reset lifts a lock-out, whichever process makes it. */
  #admit(email: string, address: string, audit: (failureReason: string) => void) {
    const attempt = this.#attempts.admit(`${email} ${this.#passwordHash(email)}`, address);
    if (attempt.admitted) return attempt;
    // One row a lock-out, or a stranger could fill the disk with them.
    if (attempt.firstRefusal) audit("rate_limited");
    const minutes = Math.ceil(attempt.waitMs / 60_000);
    throw new TooManyAttempts(`Too many failed attempts. Try again in ${minutes} minute${minutes === 1 ? "" : "s"}.`);
  }

  async #startSession(email: string, password: string) {
    try {
      return await this.#api.signInEmail({ body: { email, password }, returnHeaders: true });
    } catch (error) {
      if (isAPIError(error) && error.statusCode < 500) return undefined;
      throw error;
    }
  }
}
