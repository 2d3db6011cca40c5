import { UserError } from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { and, eq, ne } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import { FieldError } from "../field-error.ts";
import { identify, type Member } from "../members.ts";
import { sessions } from "../schema.ts";
import { deleteSecondFactor } from "./administration.ts";
import { type AuthApi, CODE_LOCK_MINUTES, refusalStatus, withCookies } from "./better-auth.ts";
import { type AuditFailure, admitGuess, confirmPassword, failuresOf, TooManyAttempts } from "./guesses.ts";
import { secondFactors } from "./schema.ts";
import type { Session, Visitor } from "./sessions.ts";
import { remember, take } from "./short-lived.ts";

/** Longer than the 90 seconds for which a code is accepted. */
const USED_CODE_MS = 2 * 60_000;

const plain = (typed: string) => typed.normalize("NFKC").replace(/[\s-]/g, "").toLowerCase();
const inHalves = (code: string) => `${code.slice(0, 5)}-${code.slice(5)}`;

/** Codes from an authenticator app, and backup codes. Each change to them takes the member's password. */
export class SecondFactor {
  readonly #db: Db;
  readonly #api: AuthApi;
  readonly #issuer: string;

  constructor(db: Db, api: AuthApi, publicUrl: string | undefined) {
    this.#db = db;
    this.#api = api;
    // An app lists its entries by this name, and someone may use several consoles.
    this.#issuer = publicUrl ? `Sexton ${new URL(publicUrl).hostname.replaceAll(":", ".")}` : "Sexton";
  }

  /** Gives the `otpauth:` address of a new secret, which counts for nothing until `confirm`. */
  async begin({ member }: Session, password: string, visitor: Visitor): Promise<string> {
    refuseSecond(member);
    await confirmPassword(this.#db, member, password, visitor, "account.addSecondFactor");
    const body = { password, method: "totp", issuer: this.#issuer } as const;
    const begun = await this.#api.enableTwoFactor({ body, headers: visitor.headers });
    if (!("totpURI" in begun) || !begun.totpURI) throw new Error("better-auth made no secret for an app");
    return begun.totpURI;
  }

  /** The session is replaced, and the member's others, which a password alone started, are ended. */
  async confirm({ member }: Session, typed: string, visitor: Visitor) {
    const db = this.#db;
    refuseSecond(member);
    if (!db.select().from(secondFactors).where(eq(secondFactors.userId, member.id)).get()) {
      throw new UserError("This set-up is no longer open. Start it again.");
    }
    const audit = failuresOf(db, member, "account.addSecondFactor");
    const attempt = admitGuess(db, member.email, visitor, audit);
    const verified = await this.#verifyAppCode(member, plain(typed), visitor.headers, audit);
    attempt.succeeded();
    const cookies = verified.headers.getSetCookie();
    const kept = await this.#api.getSession({ headers: withCookies(cookies) });
    writeTogether(db, () => {
      const others = and(eq(sessions.userId, member.id), ne(sessions.id, kept?.session.id ?? ""));
      db.delete(sessions).where(others).run();
      this.#audit(member, "account.addSecondFactor");
    });
    return { cookies, backupCodes: await this.#backupCodes(member) };
  }

  /** Answers the challenge that a right password raised, with a code of either kind. The caller counts the guess. */
  async answer(member: Member, typed: string, challenge: Headers, audit: AuditFailure) {
    const code = plain(typed);
    const kind = /^\d+$/.test(code) ? "app" : "backup code";
    const { response, headers } =
      kind === "app"
        ? await this.#verifyAppCode(member, code, challenge, audit)
        : await this.#api
            .verifyBackupCode({ body: { code }, headers: challenge, returnHeaders: true })
            .catch((error) => refuseCode(error, audit));
    if (!response.token) throw new Error("better-auth accepted a code, and started no session");
    return { token: response.token, headers, details: { secondFactor: kind } };
  }

  async backupCodesLeft(member: Member): Promise<number> {
    return member.hasSecondFactor ? (await this.#backupCodes(member)).length : 0;
  }

  async replaceBackupCodes({ member }: Session, password: string, visitor: Visitor): Promise<string[]> {
    requireOne(member);
    await confirmPassword(this.#db, member, password, visitor, "account.newBackupCodes");
    const { backupCodes } = await this.#api.generateBackupCodes({ body: { password }, headers: visitor.headers });
    this.#audit(member, "account.newBackupCodes");
    return backupCodes.map(inHalves);
  }

  /** Allowed where the role needs one, too, since that is how to move to a new phone. */
  async remove({ member }: Session, password: string, visitor: Visitor): Promise<void> {
    requireOne(member);
    await confirmPassword(this.#db, member, password, visitor, "account.removeSecondFactor");
    writeTogether(this.#db, () => {
      deleteSecondFactor(this.#db, member);
      this.#audit(member, "account.removeSecondFactor");
    });
  }

  /** better-auth would take a code any number of times. It is claimed first, so that of two racing uses one fails. */
  async #verifyAppCode(member: Member, code: string, headers: Headers, audit: AuditFailure) {
    const claim = `code ${member.id} ${code}`;
    if (!remember(this.#db, claim, "used", USED_CODE_MS)) {
      audit("code_already_used");
      throw new FieldError("code", "That code has been used. Wait for your app to show the next one.");
    }
    return this.#api.verifyTOTP({ body: { code }, headers, returnHeaders: true }).catch((error) => {
      take(this.#db, claim);
      return refuseCode(error, audit);
    });
  }

  async #backupCodes({ id: userId }: Member): Promise<string[]> {
    return (await this.#api.viewBackupCodes({ body: { userId } })).backupCodes.map(inHalves);
  }

  #audit(member: Member, action: string): void {
    appendStaffAudit(this.#db, { action, actor: member.name, details: identify(member) });
  }
}

function refuseCode(error: unknown, audit: AuditFailure): never {
  const isLocked = refusalStatus(error) === 429;
  audit(isLocked ? "rate_limited" : "wrong_code");
  throw isLocked
    ? new TooManyAttempts(CODE_LOCK_MINUTES)
    : new FieldError("code", "That code is wrong or out of date.");
}

function refuseSecond({ hasSecondFactor }: Member): void {
  if (hasSecondFactor) throw new UserError("You have a second factor already. Remove it to add another.");
}

function requireOne({ hasSecondFactor }: Member): void {
  if (!hasSecondFactor) throw new UserError("You have no second factor.");
}
