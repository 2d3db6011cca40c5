// None of better-auth's routes is served: it is only called from this folder. So there is no sign-up to switch off.
import { type Db, writeTogether } from "@sexton/sqlite";
import type { BetterAuthOptions, BetterAuthPlugin } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { createAuthEndpoint, isAPIError } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { generateRandomString } from "better-auth/crypto";
import { betterAuth } from "better-auth/minimal";
import { twoFactor } from "better-auth/plugins/two-factor";
import { z } from "zod";
import { credentials, members, sessions, verifications } from "../schema.ts";
import { digest, randomSecret, readSecret, writeSecret } from "../secrets.ts";
import { secondFactors } from "./schema.ts";

const SESSION_SECONDS = 7 * 24 * 60 * 60;
export const CODE_LOCK_MINUTES = 15;

function cookieKey(db: Db): string {
  return writeTogether(db, () => {
    const key = readSecret(db, "cookie_key") ?? randomSecret(32);
    writeSecret(db, "cookie_key", key);
    return key;
  });
}

/** What every instance of better-auth on one staff file must agree on. */
export function sharedOptions(db: Db, publicUrl: string | undefined) {
  const secret = cookieKey(db);
  const schema = {
    user: members,
    session: sessions,
    account: credentials,
    verification: verifications,
    twoFactor: secondFactors,
  };
  return {
    secret,
    // For passwords only its scheme matters: https makes the cookie Secure.
    baseURL: publicUrl ?? "http://localhost",
    database: drizzleAdapter(db, { provider: "sqlite", schema }),
    user: { additionalFields: { role: { type: "string", input: false } } },
    session: {
      expiresIn: SESSION_SECONDS,
      disableSessionRefresh: true,
      additionalFields: { method: { type: "string", required: false, input: false } },
    },
    // Cookies don't tell ports apart, so each world's console on a host needs a name of its own.
    advanced: { cookiePrefix: `sexton-${digest(secret).slice(0, 8)}` },
    logger: { level: "error" },
    telemetry: { enabled: false },
  } satisfies BetterAuthOptions;
}
export type SharedOptions = ReturnType<typeof sharedOptions>;

/**
 * better-auth would encrypt second factors with the cookie key, which a restore replaces and an import leaves behind.
 * A key that is kept in the same file hides nothing from whoever has the file, so this one doesn't claim to be secret.
 */
const portableSecondFactors = {
  id: "portable-second-factors",
  init: () => ({ context: { secretConfig: "sexton second factors" } }),
} satisfies BetterAuthPlugin;

/** Starts the session of a member who has proved in some other way who they are. */
const directSessions = {
  id: "direct-sessions",
  endpoints: {
    startSession: createAuthEndpoint.serverOnly(
      { method: "POST", body: z.object({ memberId: z.string() }) },
      async (ctx) => {
        const user = await ctx.context.internalAdapter.findUserById(ctx.body.memberId);
        if (!user) throw new Error("A session was asked for a member who doesn't exist");
        const session = await ctx.context.internalAdapter.createSession(user.id);
        await setSessionCookie(ctx, { session, user });
        return { token: session.token };
      },
    ),
  },
} satisfies BetterAuthPlugin;

/** In one letter case, so that it can be read from paper. */
const backupCode = () => generateRandomString(10, "a-z");

export function createAuthApi(options: SharedOptions) {
  const secondFactor = twoFactor({
    // The challenge never leaves the server: it is answered in the request that raised it.
    twoFactorCookieMaxAge: 60,
    accountLockout: { maxFailedAttempts: 10, durationSeconds: CODE_LOCK_MINUTES * 60 },
    backupCodeOptions: { customBackupCodesGenerate: () => Array.from({ length: 10 }, backupCode) },
  });
  return betterAuth({
    ...options,
    emailAndPassword: { enabled: true, disableSignUp: true },
    plugins: [secondFactor, portableSecondFactors, directSessions],
  }).api;
}
export type AuthApi = ReturnType<typeof createAuthApi>;

/** For a `catch`: gives the HTTP status of a refusal by better-auth, and throws a fault on. */
export function refusalStatus(error: unknown): number {
  if (isAPIError(error) && error.statusCode < 500) return error.statusCode;
  throw error;
}

/** The headers that a browser would send after these `Set-Cookie` values. */
export const withCookies = (cookies: string[]) =>
  new Headers({ cookie: cookies.map((cookie) => cookie.split(";")[0]).join("; ") });
