// What is read from the provider besides the tokens, which better-auth fetches and verifies.
import { UserError } from "@sexton/protocol";
import { z } from "zod";
import type { OidcSettings } from "./settings.ts";

const TIMEOUT_MS = 10_000;

export class ProviderDown extends UserError {}

async function readJson<Shape>(url: string, shape: z.ZodType<Shape>, init?: RequestInit): Promise<Shape> {
  const fail = (cause: string) => new ProviderDown(`${url} ${cause}`);
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((error: Error) => {
    throw fail(`can't be reached: ${(error.cause instanceof Error && error.cause.message) || error.message}`);
  });
  const parsed = shape.safeParse(await response.json().catch(() => undefined));
  if (!response.ok) throw fail(`answered with status ${response.status}`);
  if (!parsed.success) throw fail("didn't answer as an OpenID Connect provider does");
  return parsed.data;
}

const endpoint = z.url({ protocol: /^https?$/ });
const discoverySchema = z.object({
  issuer: z.string(),
  authorization_endpoint: endpoint,
  token_endpoint: endpoint,
  jwks_uri: endpoint,
  userinfo_endpoint: endpoint.optional(),
  scopes_supported: z.array(z.string()).optional(),
  token_endpoint_auth_methods_supported: z.array(z.string()).optional(),
});

const DISCOVERY_PATH = "/.well-known/openid-configuration";
const bare = (issuer: string) => issuer.replace(DISCOVERY_PATH, "").replace(/\/+$/, "");

/** Throws an error that names the cause if the provider is down, or isn't the one that is set. */
export async function discover({ issuer }: OidcSettings) {
  const url = bare(issuer) + DISCOVERY_PATH;
  const found = await readJson(url, discoverySchema);
  if (bare(found.issuer) === bare(issuer)) return { ...found, url };
  throw new ProviderDown(
    `${url} names another issuer, ${JSON.stringify(found.issuer)}. Set SEXTON_OIDC_ISSUER to that`,
  );
}
export type Discovery = Awaited<ReturnType<typeof discover>>;

const claimsSchema = z.looseObject({ sub: z.string().min(1) });
type Claims = z.output<typeof claimsSchema>;

/** Someone whom the provider has signed in. */
export interface Identity {
  issuer: string;
  subject: string;
  email: string | undefined;
  isEmailVerified: boolean;
  /** What to call them, the best first. */
  names: string[];
  groups: string[];
}

const texts = (...values: unknown[]) => values.flat().filter((value) => typeof value === "string");

/** A name with dots may be one claim, as Auth0's are, or a path, as Keycloak's `realm_access.roles` is. */
function claimAt(claims: Claims | undefined, name: string): unknown {
  const inside = (value: unknown, key: string) => (value instanceof Object ? Reflect.get(value, key) : undefined);
  return claims?.[name] ?? name.split(".").reduce(inside, claims);
}

/** `idToken` must have been verified. What it lacks is asked of the userinfo endpoint. */
export async function readIdentity(
  { idToken, accessToken }: { idToken: string; accessToken?: string },
  { issuer, userinfo_endpoint: userinfoUrl }: Discovery,
  groupsClaim: string,
): Promise<Identity> {
  const token = claimsSchema.parse(JSON.parse(Buffer.from(idToken.split(".")[1] ?? "", "base64url").toString()));
  const groups = claimAt(token, groupsClaim);
  const isEnough = groups != null && token.email != null;
  let userinfo: Claims | undefined;
  if (userinfoUrl && !(isEnough && token.email_verified != null && token.name != null)) {
    const init = { headers: { authorization: `Bearer ${accessToken}` }, redirect: "error" } as const;
    userinfo = await readJson(userinfoUrl, claimsSchema, init).catch((error) => {
      // Groups that can't be read must not be taken for none.
      if (!isEnough) throw error;
      return undefined;
    });
    if (userinfo && userinfo.sub !== token.sub) throw new ProviderDown(`${userinfoUrl} described someone else`);
  }
  // An email is verified only by the answer that gives it.
  const withEmail = [token, userinfo].filter((claims) => typeof claims?.email === "string");
  const mail = withEmail.find((claims) => claims?.email_verified != null) ?? withEmail[0];
  const all = { ...userinfo, ...token };
  return {
    issuer,
    subject: token.sub,
    email: texts(mail?.email)[0],
    isEmailVerified: String(mail?.email_verified) === "true",
    names: texts(all.name, texts(all.given_name, all.family_name).join(" "), all.preferred_username),
    groups: texts(groups ?? claimAt(userinfo, groupsClaim)),
  };
}
