import { UserError } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { betterAuth } from "better-auth/minimal";
import { type GenericOAuthConfig, genericOAuth } from "better-auth/plugins/generic-oauth";
import { z } from "zod";
import { appendStaffAudit } from "../../audit.ts";
import { SignInAttempts } from "../attempts.ts";
import { type SharedOptions, withCookies } from "../better-auth.ts";
import { recordSignIn, type Visitor } from "../sessions.ts";
import { accountIdOf, admitIdentity, type Verdict } from "./accounts.ts";
import { describeProblem, type Problem } from "./problems.ts";
import { type Discovery, discover, ProviderDown, readIdentity } from "./provider.ts";
import type { OidcSettings } from "./settings.ts";

/** Groups are read only at a sign-in, so this is how long a role can outlast its group. */
const SESSION_SECONDS = 12 * 60 * 60;
const DEADLINE_MS = 20_000;

/** Where the browser goes next. With a `problem`, that is the sign-in page, and `destination` is for the next try. */
export interface Outcome {
  destination: string;
  cookies: string[];
  problem?: Problem;
}

/** Sign-in through an OpenID Connect provider, which is looked up afresh each time, and so may be down at any other. */
export class SingleSignOn {
  readonly #db: Db;
  readonly #options: SharedOptions;
  readonly #settings: OidcSettings;

  constructor(db: Db, options: SharedOptions, settings: OidcSettings) {
    this.#db = db;
    this.#options = options;
    this.#settings = settings;
  }

  /** Gives the address at the provider to send the browser to. `destination` is a path in the console. */
  async begin(destination: string): Promise<{ url: string; cookies: string[] }> {
    try {
      return await withDeadline(async () => {
        const api = await this.#connect(await discover(this.#settings));
        const errorCallbackURL = `/?${new URLSearchParams({ destination })}`;
        const body = { provider: "oidc", callbackURL: destination, errorCallbackURL, disableRedirect: true };
        const { response, headers } = await api.signInSocial({ body, returnHeaders: true });
        if (!response.url) throw new Error("better-auth gave no address to sign in at");
        return { url: response.url, cookies: headers.getSetCookie() };
      });
    } catch (error) {
      throw new UserError(describeProblem(providerDown(error)));
    }
  }

  /** Takes the browser back from the provider, with the query that it brings. */
  async finish(query: URLSearchParams, visitor: Visitor): Promise<Outcome> {
    try {
      return await withDeadline((signal) => this.#finish(query, visitor, signal));
    } catch (error) {
      return { destination: "/", cookies: [], problem: this.#failed(providerDown(error), visitor) };
    }
  }

  async #finish(query: URLSearchParams, visitor: Visitor, signal: AbortSignal): Promise<Outcome> {
    const discovery = await discover(this.#settings);
    let verdict: Verdict | undefined;
    // better-auth calls this once the state, the code and the ID token have passed, and then finds the account linked.
    const api = await this.#connect(discovery, async ({ idToken, accessToken }) => {
      if (!idToken) throw new ProviderDown(`${discovery.token_endpoint} gave no ID token`);
      const identity = await readIdentity({ idToken, accessToken }, discovery, this.#settings.groupsClaim);
      signal.throwIfAborted();
      verdict = admitIdentity(this.#db, identity, this.#settings.roles, visitor.address);
      if ("problem" in verdict) return null;
      const { name, email } = verdict.member;
      return { id: accountIdOf(identity), name, email, emailVerified: false };
    });
    const { headers } = await api.callbackOAuth({
      method: "GET",
      params: { id: "oidc" },
      query: Object.fromEntries(query),
      headers: visitor.headers,
      asResponse: true,
    });
    signal.throwIfAborted();
    const [location, cookies] = [headers.get("location") ?? "/", headers.getSetCookie()];
    const started = await api.getSession({ headers: withCookies(cookies) });
    if (started && verdict && "member" in verdict) {
      recordSignIn(this.#db, { member: verdict.member, token: started.session.token, method: "oidc" }, visitor);
      return { destination: location, cookies };
    }
    const told = new URL(location, this.#options.baseURL).searchParams;
    const problem =
      verdict && "problem" in verdict ? verdict.problem : this.#failed(problemOf(told.get("error"), query), visitor);
    return { destination: told.get("destination") ?? "/", cookies, problem };
  }

  /** An instance of its own, since one that is starting waits on the provider, and would hold up every session. */
  async #connect(discovery: Discovery, getUserInfo?: GenericOAuthConfig["getUserInfo"]) {
    const { clientId, clientSecret, scopes } = this.#settings;
    const takesBasic = discovery.token_endpoint_auth_methods_supported?.includes("client_secret_basic") ?? true;
    const provider: GenericOAuthConfig = {
      providerId: "oidc",
      discoveryUrl: discovery.url,
      clientId,
      clientSecret,
      authentication: clientSecret && takesBasic ? "basic" : "post",
      scopes: [...new Set(["openid", ...(scopes ?? usualScopes(discovery))])],
      pkce: true,
      requireIdTokenVerification: true,
      disableSignUp: true,
      getUserInfo,
      accountSubject: ({ profile }) => String(profile.id),
    };
    const auth = betterAuth({
      ...this.#options,
      session: { ...this.#options.session, expiresIn: SESSION_SECONDS },
      // Nothing is stored for a stranger who starts a sign-in, and none of the provider's tokens is kept.
      account: { storeStateStrategy: "cookie", updateAccountOnSignIn: false, accountLinking: { enabled: false } },
      logger: { level: "error", log: (_level, message, cause) => logFromLibrary(message, cause) },
      plugins: [genericOAuth({ config: [provider] })],
    });
    const { socialProviders } = await auth.$context;
    if (socialProviders.length === 0) throw new ProviderDown(`${discovery.url} stopped answering`);
    return auth.api;
  }

  /** Anyone can cause these, so only an address's first few are audited. */
  #failed(problem: Problem, { address }: Visitor): Problem {
    if (new SignInAttempts(this.#db).admit(`oidc ${address}`, `oidc ${address}`).admitted) {
      appendStaffAudit(this.#db, {
        action: "auth.signIn",
        failureReason: problem,
        details: { address, method: "oidc" },
      });
    }
    return problem;
  }
}

/** Some providers give groups only for a scope of that name, and others refuse a scope that they don't know. */
const usualScopes = ({ scopes_supported: known }: Discovery) => [
  "email",
  "profile",
  ...(known?.includes("groups") ? ["groups"] : []),
];

function problemOf(error: string | null, query: URLSearchParams): Problem {
  if (error?.startsWith("state_")) return "expired";
  if (!query.has("error")) return "answer_rejected";
  log(`the provider answered ${quoted(query.get("error"), query.get("error_description"))}`);
  return "provider_refused";
}

/** better-auth sets no time limit on its own requests to the provider. */
function withDeadline<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const deadline = new AbortController();
  return new Promise((done, fail) => {
    const timer = setTimeout(() => {
      deadline.abort(new ProviderDown(`the provider took more than ${DEADLINE_MS / 1000} seconds`));
      fail(deadline.signal.reason);
    }, DEADLINE_MS);
    work(deadline.signal)
      .then(done, fail)
      .finally(() => clearTimeout(timer));
  });
}

function providerDown(error: unknown): Problem {
  if (!(error instanceof ProviderDown)) throw error;
  log(error.message);
  return "provider_down";
}

const log = (message: string) => console.error(`Single sign-on: ${message}`);

const quoted = (...parts: unknown[]) => JSON.stringify(parts.filter(Boolean).join(": ").slice(0, 300));

const causeSchema = z.object({ error: z.string(), error_description: z.string(), message: z.string() }).partial();

/** Only the words of a cause are logged: the rest may hold a state or a token. */
function logFromLibrary(message: string, cause: unknown): void {
  // The first two are anyone's doing, and the last follows each refusal, which is audited.
  if (/^(State not found|Failed to parse state|Unable to get user info)/.test(message)) return;
  log(quoted(message, ...Object.values(causeSchema.safeParse(cause).data ?? {})));
}
