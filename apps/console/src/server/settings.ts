import { BlockList, isIP } from "node:net";
import { UserError } from "@sexton/protocol";
import { groupRolesSchema, type OidcSettings } from "@sexton/staff";
import { z } from "zod";

/** Request headers that the console's own server writes, over anything that a client sent. */
export const GATE_HEADERS = { address: "x-sexton-address", path: "x-sexton-path" } as const;

const webUrl = z.url({ protocol: /^https?$/, error: "must be an address that starts with http:// or https://" });

const commaSeparated = z.string().transform((list) =>
  list
    .split(",")
    .map((entry) => entry.trim())
    .filter(Boolean),
);

const sibling = z
  .string()
  .regex(/^[^=]+=/, "must be name=url pairs, separated by commas")
  .transform((pair) => ({ name: pair.slice(0, pair.indexOf("=")).trim(), url: pair.slice(pair.indexOf("=") + 1) }))
  .pipe(z.object({ name: z.string(), url: webUrl }));

const addressRange = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], {
  error: "must be IP addresses or CIDR ranges, separated by commas",
});

function toBlockList(ranges: string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [address = range, prefix] = range.split("/");
    const family = isIP(address) === 6 ? "ipv6" : "ipv4";
    if (prefix === undefined) list.addAddress(address, family);
    else list.addSubnet(address, Number(prefix), family);
  }
  return list;
}

const WHOLE_NUMBER = "must be a whole number, 0 or more";

const environment = z.object({
  SEXTON_DATA: z.string(),
  SEXTON_WORLDS: z.string().optional(),
  // These two are for a console with no worlds file.
  SEXTON_WORKER_URL: webUrl.default(""),
  SEXTON_STAFF_TOKEN: z.string().default(""),
  SEXTON_PUBLIC_URL: webUrl
    .transform((url) => new URL(url))
    .refine((url) => url.pathname === "/", "must have no path: the console is served from the root of its host")
    .optional(),
  SEXTON_TRUSTED_PROXIES: commaSeparated.pipe(z.array(addressRange)).default([]),
  SEXTON_SIBLINGS: commaSeparated.pipe(z.array(sibling)).default([]),
  SEXTON_APPROVAL_THRESHOLD: z.coerce.number(WHOLE_NUMBER).int(WHOLE_NUMBER).min(0, WHOLE_NUMBER).default(1_000_000),
  SEXTON_PASSWORD_SIGN_IN: z.string().trim().pipe(z.stringbool("must be true or false")).default(true),
  SEXTON_OIDC_ISSUER: webUrl.optional(),
  SEXTON_OIDC_CLIENT_ID: z.string().trim().optional(),
  // A secret that was read from a file often ends with a line break.
  SEXTON_OIDC_CLIENT_SECRET: z.string().trim().optional(),
  SEXTON_OIDC_ROLES: groupRolesSchema.optional(),
  SEXTON_OIDC_GROUPS_CLAIM: z.string().trim().default("groups"),
  SEXTON_OIDC_SCOPES: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .optional(),
  SEXTON_OIDC_NAME: z.string().trim().default("single sign-on"),
  SEXTON_CONSOLE_DEV: z.stringbool("must be true or false").default(false),
});

function oidcOf(data: z.output<typeof environment>): OidcSettings | undefined {
  const { SEXTON_OIDC_ISSUER: issuer, SEXTON_OIDC_CLIENT_ID: clientId, SEXTON_OIDC_ROLES: roles } = data;
  if (issuer && clientId && roles && data.SEXTON_PUBLIC_URL) {
    const { SEXTON_OIDC_CLIENT_SECRET: clientSecret, SEXTON_OIDC_SCOPES: scopes, SEXTON_OIDC_NAME: name } = data;
    return { issuer, clientId, clientSecret, roles, scopes, name, groupsClaim: data.SEXTON_OIDC_GROUPS_CLAIM };
  }
  const needed = ["SEXTON_OIDC_ISSUER", "SEXTON_OIDC_CLIENT_ID", "SEXTON_OIDC_ROLES", "SEXTON_PUBLIC_URL"] as const;
  const missing = needed.filter((name) => !data[name]).join(", ");
  if (issuer || clientId || roles) throw new UserError(`Single sign-on also needs ${missing}`);
  if (data.SEXTON_PASSWORD_SIGN_IN) return undefined;
  throw new UserError(`SEXTON_PASSWORD_SIGN_IN is off, so nobody could sign in. Single sign-on needs ${missing}`);
}

export type Settings = ReturnType<typeof readSettings>;

export function readSettings(env: Record<string, string | undefined> = process.env) {
  // A compose file passes a variable that isn't set as an empty one.
  const parsed = environment.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value !== "")));
  if (!parsed.success) {
    throw new UserError(parsed.error.issues.map(({ path, message }) => `${String(path[0])} ${message}`).join("; "));
  }
  const { data } = parsed;
  return {
    dataDir: data.SEXTON_DATA,
    worldsFile: data.SEXTON_WORLDS,
    workerUrl: data.SEXTON_WORKER_URL,
    staffToken: data.SEXTON_STAFF_TOKEN,
    publicUrl: data.SEXTON_PUBLIC_URL?.origin,
    trustedProxies: toBlockList(data.SEXTON_TRUSTED_PROXIES),
    siblings: data.SEXTON_SIBLINGS,
    approvalThreshold: data.SEXTON_APPROVAL_THRESHOLD,
    passwordSignIn: data.SEXTON_PASSWORD_SIGN_IN,
    oidc: oidcOf(data),
    dev: data.SEXTON_CONSOLE_DEV,
  };
}
