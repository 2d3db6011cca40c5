// Named keys. Whoever makes one keeps the secret: a worker or a console is only ever given its hash.
import { z } from "zod";
import { staffFields } from "./commands.ts";

/** What a worker lets a key do. No scope reaches a `staff.*` command, the audit log or the keys. */
export const WORKER_SCOPES = {
  game: "Act as a game server. It can create and move items, with no approval",
  watch: "Read players, deaths, the ground and the events. It changes nothing",
} as const;

/** What the console's help-desk API lets a key do. */
export const TOOL_SCOPES = {
  "players:read": "Find players, and read their deaths and where their items went",
  "restores:request": "File a restore. Like a support member's, a small one is delivered with no approval",
  "compensation:request": "File a compensation, which waits for an admin's approval",
} as const;

export const SCOPES = { ...WORKER_SCOPES, ...TOOL_SCOPES };

export type WorkerScope = keyof typeof WORKER_SCOPES;
export type ToolScope = keyof typeof TOOL_SCOPES;
export type Scope = keyof typeof SCOPES;

export const namesOfScopes = <Scopes extends object>(scopes: Scopes) => Object.keys(scopes) as (keyof Scopes)[];
export const isWorkerScope = (scope: string): scope is WorkerScope => Object.hasOwn(WORKER_SCOPES, scope);

/** Who the audit log says acted. No member can have a name with brackets. */
export const actorOfKey = ({ name }: { name: string }) => `${name} (key)`;

export const keyNameSchema = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "A key's name is up to 64 letters, digits, dots, dashes and underscores.");

export const isSameKeyName = (one: string, other: string) => one.toLowerCase() === other.trim().toLowerCase();

/** Within the years that a date can be printed in. */
const momentSchema = z.int().min(0).max(Date.UTC(9999, 0));

/** What never changes about a key, and is the same in each of its worlds. */
export const keyDefinitionSchema = z.object({
  hash: z
    .string()
    .regex(/^[0-9a-f]{64}$/, "must be a SHA-256 in lower-case hex")
    .describe("The SHA-256 of the key, in hex"),
  name: keyNameSchema,
  scopes: z
    .array(z.enum(namesOfScopes(WORKER_SCOPES)))
    .min(1)
    .max(20),
  expiresAtMs: momentSchema.nullable(),
});
export type KeyDefinition = z.output<typeof keyDefinitionSchema>;

export const keyChangeSchema = z.strictObject({
  key: keyDefinitionSchema,
  actor: staffFields.actor,
  reason: staffFields.reason.optional(),
  restored: z.boolean().optional().describe("For a key that the world once had and lost: it is added as `restored`"),
});
export type KeyChange = z.output<typeof keyChangeSchema>;
export type KeyVerb = "add" | "revoke" | "confirm";

export const workerKeySchema = keyDefinitionSchema.extend({
  createdAtMs: z.int(),
  createdBy: z.string(),
  revokedAtMs: z.int().nullable(),
  revokedBy: z.string().nullable(),
  lastUsedMs: z.int().nullable(),
  restoredAtMs: z.int().nullable().describe("Set if it came out of a backup or a replica, until someone confirms it"),
});
export type WorkerKey = z.output<typeof workerKeySchema>;

/** A `restored` key came out of a backup or a replica, which may be from before it was revoked. */
export type KeyState = "active" | "restored" | "expired" | "revoked";

export function stateOfKey(
  key: Pick<WorkerKey, "revokedAtMs" | "expiresAtMs" | "restoredAtMs">,
  nowMs = Date.now(),
): KeyState {
  if (key.revokedAtMs !== null) return "revoked";
  if (key.expiresAtMs !== null && key.expiresAtMs <= nowMs) return "expired";
  return key.restoredAtMs === null ? "active" : "restored";
}

/** Neither revoked nor expired. Only such a key holds its name. */
export const isLiveKey = (key: Parameters<typeof stateOfKey>[0], nowMs?: number) =>
  ["active", "restored"].includes(stateOfKey(key, nowMs));
