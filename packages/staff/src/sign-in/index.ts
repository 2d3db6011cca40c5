import { UserError } from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { eq, notInArray } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import { FieldError } from "../field-error.ts";
import { endSessions, findMember, listMembers, setPassword } from "../members.ts";
import { sessions } from "../schema.ts";
import { readSecondFactorRoles } from "./administration.ts";
import { type AuthApi, createAuthApi, refusalStatus, sharedOptions, withCookies } from "./better-auth.ts";
import { admitGuess, confirmPassword } from "./guesses.ts";
import type { OidcSettings } from "./oidc/settings.ts";
import { SingleSignOn } from "./oidc/single-sign-on.ts";
import { SecondFactor } from "./second-factor.ts";
import { recordSignIn, type Session, type SignInMethod, type Visitor } from "./sessions.ts";
import { forgetExpired, take } from "./short-lived.ts";

export { TooManyAttempts } from "./guesses.ts";
export { describeProblem } from "./oidc/problems.ts";
export { discover } from "./oidc/provider.ts";
export { endOtherSignIns, listSignIns, type Session, type Visitor } from "./sessions.ts";

export interface SignInOptions {
  /** True unless given. */
  passwordSignIn?: boolean;
  oidc?: OidcSettings;
}

/** Signs staff in and out, and audits it. Methods that change a cookie return its `Set-Cookie` values. */
export class StaffAuth {
  readonly secondFactor: SecondFactor;
  readonly singleSignOn: SingleSignOn | undefined;
  readonly #db: Db;
  readonly #api: AuthApi;
  readonly #methods: SignInMethod[] = ["link"];

  constructor(db: Db, publicUrl?: string, { passwordSignIn = true, oidc }: SignInOptions = {}) {
    const options = sharedOptions(db, publicUrl);
    this.#db = db;
    this.#api = createAuthApi(options);
    this.secondFactor = new SecondFactor(db, this.#api, publicUrl);
    this.singleSignOn = oidc && new SingleSignOn(db, options, oidc);
    if (passwordSignIn) this.#methods.push("password");
    if (oidc) this.#methods.push("oidc");
    // Turning a way in off ends its sessions, and turning it on again revives none.
    db.delete(sessions).where(notInArray(sessions.method, this.#methods)).run();
  }

  /** Read from the database each time, so that a new role or a disabled account takes effect at once. */
  async session(headers: Headers): Promise<Session | null> {
    const found = await this.#api.getSession({ headers });
    const member = found && findMember(this.#db, found.user.email);
    const method = this.#methods.find((method) => method === found?.session.method);
    if (!member || member.disabled || !method) return null;
    const mustEnrol =
      method === "password" && !member.hasSecondFactor && readSecondFactorRoles(this.#db).includes(member.role);
    return { sessionId: found.session.id, member, method, mustEnrol };
  }

  /** Throws if password sign-in is turned off. */
  requirePasswords(): void {
    if (this.#methods.includes("password")) return;
    throw new UserError("Passwords are turned off in this console. Staff use single sign-on.");
  }

  /** With a second factor, the password is sent again beside the `code`, so that nobody is ever half signed in. */
  async signIn(typedEmail: string, password: string, visitor: Visitor, code = ""): Promise<string[]> {
    this.requirePasswords();
    const db = this.#db;
    const email = typedEmail.trim().toLowerCase();
    const member = findMember(db, email);
    // What was typed for an unknown account is left out: it may be a password in the wrong box.
    const details = { address: visitor.address };
    const audit = (failureReason: string) =>
      appendStaffAudit(db, { action: "auth.signIn", actor: member?.name, failureReason, details });

    const attempt = admitGuess(db, email, visitor, audit);
    forgetExpired(db);
    const first = await this.#api.signInEmail({ body: { email, password }, returnHeaders: true }).catch(refusalStatus);
    if (typeof first === "number" || !member) {
      audit(member ? "wrong_password" : "unknown_account");
      throw new UserError("The email or password is wrong.");
    }
    if (member.disabled) {
      endSessions(db, member);
      audit("account_disabled");
      throw new UserError("This account is disabled. An admin can enable it.");
    }
    const isChallenged = "twoFactorRedirect" in first.response;
    if (isChallenged && code.trim() === "") {
      attempt.succeeded();
      throw new FieldError("code", "Give the code from your authenticator app, or a backup code.");
    }
    const { headers, ...signedIn } = isChallenged
      ? await this.secondFactor.answer(member, code, withCookies(first.headers.getSetCookie()), audit)
      : { headers: first.headers, token: first.response.token };
    attempt.succeeded();
    recordSignIn(db, { member, method: "password", ...signedIn }, visitor);
    return headers.getSetCookie();
  }

  /** With a token from `sexton staff sign-in-link`. */
  async signInByLink(linkToken: string, visitor: Visitor): Promise<string[]> {
    const memberId = take(this.#db, `link ${linkToken}`);
    const member = listMembers(this.#db).find(({ id, disabled }) => id === memberId && !disabled);
    if (!member)
      throw new UserError("This link has been used, or is too old. `sexton staff sign-in-link` makes another.");
    const { response, headers } = await this.#api.startSession({ body: { memberId: member.id }, returnHeaders: true });
    recordSignIn(this.#db, { member, method: "link", token: response.token }, visitor);
    return headers.getSetCookie();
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
    { member, sessionId: keepSessionId }: Session,
    { current, password }: { current: string; password: string },
    visitor: Visitor,
  ): Promise<void> {
    this.requirePasswords();
    await confirmPassword(this.#db, member, current, visitor, "account.setPassword");
    await setPassword(this.#db, { email: member.email, password, keepSessionId }, { actor: member.name });
  }
}
