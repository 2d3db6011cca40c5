import { z } from "zod";
import { worldsSchema } from "../../members.ts";
import { ROLES, type Role } from "../../roles.ts";
import type { Worlds } from "../../worlds.ts";

export interface OidcSettings {
  issuer: string;
  clientId: string;
  /** A public client has none. */
  clientSecret?: string;
  /** What staff call the provider. */
  name: string;
  /** In place of those that would be chosen from the provider's list. */
  scopes?: string[];
  groupsClaim: string;
  roles: GroupRole[];
}

export interface GroupRole {
  group: string;
  role: Role;
  worlds: Worlds;
}

const groupRoleSchema = z.string().transform((entry, context): GroupRole => {
  // The last `=`, since an LDAP group's name has its own.
  const [, group = "", grant = ""] = /^(.*)=([^=]*)$/.exec(entry) ?? [];
  if (new RegExp(`=(${ROLES.join("|")})(@[^,]*)?,`, "i").test(group)) {
    context.addIssue("mixes commas with semicolons or line breaks between its pairs. Use one or the other");
  }
  const [named = "", limit, ...rest] = grant.split("@");
  const role = ROLES.find((role) => role === named.trim().toLowerCase());
  const worlds = worldsSchema.safeParse(limit?.split("+") ?? null);
  if (group.trim() && role && worlds.success && rest.length === 0)
    return { group: group.trim(), role, worlds: worlds.data };
  context.addIssue(
    `has "${entry}", which is not group=role or group=role@world+world. The roles are ${ROLES.join(", ")}`,
  );
  return z.NEVER;
});

/** `ops=admin, eu-desk=support@alder+birch`. Semicolons or lines take the place of commas where a name has some. */
export const groupRolesSchema = z
  .string()
  .transform((list) => list.trim().split(/[;\n]/.test(list.trim()) ? /[;\n]/ : ","))
  .transform((entries) => entries.map((entry) => entry.trim()).filter(Boolean))
  .pipe(z.array(groupRoleSchema).min(1, "must give at least one group a role"));

export interface Grant {
  role: Role;
  /** Undefined if no group is given worlds, which leaves them to admins. */
  worlds: string[] | null | undefined;
}

/** The last of `ROLES` that any of the groups has, in the worlds of those that have it. */
export function grantFor(groups: string[], roles: GroupRole[]): Grant | undefined {
  const matching = roles.filter(({ group }) => groups.includes(group));
  const role = ROLES.findLast((role) => matching.some((entry) => entry.role === role));
  if (!role) return undefined;
  if (roles.every(({ worlds }) => worlds === null)) return { role, worlds: undefined };
  const limits = matching.filter((entry) => entry.role === role).map(({ worlds }) => worlds);
  return { role, worlds: limits.includes(null) ? null : limits.flatMap((worlds) => worlds ?? []) };
}
