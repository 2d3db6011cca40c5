import { randomUUID } from "node:crypto";
import { UserError } from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { and, eq, isNull, ne, sql } from "drizzle-orm";
import type { SelectResultFields } from "drizzle-orm/query-builders/select.types";
import { z } from "zod";
import { appendStaffAudit } from "./audit.ts";
import { FieldError } from "./field-error.ts";
import { ROLES, type Role } from "./roles.ts";
import { credentials, members, sessions, verifications } from "./schema.ts";
import { deleteSecret, randomSecret } from "./secrets.ts";
import type { Worlds } from "./worlds.ts";

/** The actor of what is done with `sexton staff`. No member can have a name with brackets. */
export const COMMAND_LINE_ACTOR = "(command line)";

/** The actor of what follows from someone's groups at the provider. */
export const SINGLE_SIGN_ON_ACTOR = "(single sign-on)";

export const passwordSchema = z
  .string()
  .min(12, "A password needs at least 12 characters.")
  .max(128, "A password has at most 128 characters.");

const worldIdSchema = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "A world's id is up to 64 letters, digits, dots, dashes and underscores.");

/** Null is every world. */
export const worldsSchema = z.array(worldIdSchema).min(1, "Choose at least one world.").max(1000).nullable();

const inOrder = (worlds: Worlds) => worlds && [...new Set(worlds)].sort();

export const newMemberSchema = z.object({
  name: z
    .string()
    .normalize("NFKC")
    .overwrite((name) => name.trim().replace(/\s+/g, " "))
    .min(1, "Give a name.")
    .max(64, "A name has at most 64 characters.")
    .regex(/[\p{L}\p{N}]/u, "A name needs a letter or a digit.")
    .regex(
      /^[^\p{C}\p{Default_Ignorable_Code_Point}\u2800()]*$/u,
      "A name can't hold round brackets or invisible characters.",
    ),
  email: z.string().trim().toLowerCase().max(254).pipe(z.email("Give an email address, such as ada@example.com.")),
  role: z.enum(ROLES, `A role is one of ${ROLES.join(", ")}.`),
  password: passwordSchema,
  worlds: worldsSchema.optional(),
});
export type NewMember = z.output<typeof newMemberSchema>;

/** Who makes a change, and why. */
export interface ChangedBy {
  actor: string;
  reason?: string;
}

const hasCredential = (condition: string) =>
  sql.raw(`exists (select 1 from credentials where user_id = members.id and ${condition})`).mapWith(Boolean);

const memberColumns = {
  id: members.id,
  name: members.name,
  email: members.email,
  role: members.role,
  worlds: members.worlds,
  disabled: members.disabled,
  lastSignInMs: members.lastSignInMs,
  lapsed: members.lapsed,
  hasSecondFactor: members.twoFactorEnabled,
  hasPassword: hasCredential("password is not null"),
  hasSingleSignOn: hasCredential("provider_id = 'oidc'"),
};
export type Member = SelectResultFields<typeof memberColumns>;

// Loaded on first use, so that the worker and the other commands don't pay for it.
const hashPassword = async (password: string) => (await import("better-auth/crypto")).hashPassword(password);

export const generatePassword = () => randomSecret(15);

export function listMembers(db: Db): Member[] {
  return db.select(memberColumns).from(members).orderBy(members.disabled, sql`lower(${members.name})`).all();
}

export function findMember(db: Db, email: string): Member | undefined {
  return db.select(memberColumns).from(members).where(eq(members.email, email.trim().toLowerCase())).get();
}

export function requireMember(db: Db, email: string): Member {
  const member = findMember(db, email);
  if (!member) throw new UserError(`No staff account has the email ${email}.`);
  return member;
}

/** Whether any admin of every world can sign in, apart from `except`. Only they manage accounts. */
export function hasAdmin(db: Db, except?: Member): boolean {
  const isAdmin = and(
    eq(members.role, "admin"),
    isNull(members.worlds),
    eq(members.disabled, false),
    eq(members.lapsed, false),
    except && ne(members.id, except.id),
  );
  return db.select({ id: members.id }).from(members).where(isAdmin).get() !== undefined;
}

/** `check` runs inside the transaction, and stops the account being made by throwing. */
export async function addMember(db: Db, input: NewMember, by: ChangedBy, check = () => {}): Promise<Member> {
  const passwordHash = await hashPassword(input.password);
  return writeTogether(db, () => {
    check();
    return insertMember(db, input, passwordHash, by);
  });
}

export const isNameTaken = (db: Db, name: string) =>
  listMembers(db).some((member) => member.name.toLowerCase() === name.toLowerCase());

/** Call it inside a `writeTogether`. */
export function insertMember(db: Db, input: Omit<NewMember, "password">, passwordHash: string | null, by: ChangedBy) {
  const { name, email, role } = input;
  const worlds = inOrder(input.worlds ?? null);
  if (findMember(db, email)) throw new FieldError("email", `There is already an account for ${email}.`);
  if (isNameTaken(db, name)) {
    throw new FieldError("name", `Someone is already named ${name}, and the audit log tells people apart by name.`);
  }
  const id = randomUUID();
  const stamps = { createdAt: new Date(), updatedAt: new Date() };
  db.insert(members)
    .values({ id, name, email, role, worlds, ...stamps })
    .run();
  db.insert(credentials)
    .values({ id, userId: id, accountId: id, providerId: "credential", password: passwordHash, ...stamps })
    .run();
  if (role === "admin" && !worlds) deleteSecret(db, "setup_token_hash");
  appendStaffAudit(db, {
    action: "account.create",
    ...by,
    details: { member: name, email, role, ...(worlds && { worlds }) },
  });
  return requireMember(db, email);
}

/** How an audit row names the account that was changed. */
export const identify = ({ name, email }: Member) => ({ member: name, email });

function keepAnAdmin(db: Db, leaving: Member, { actor }: ChangedBy): void {
  // Someone who has left the admins' group must lose the role, even as the last to have it.
  if (actor === SINGLE_SIGN_ON_ACTOR) return;
  if (leaving.role !== "admin" || leaving.worlds || leaving.disabled || leaving.lapsed || hasAdmin(db, leaving)) return;
  const others = listMembers(db).some(({ role, worlds }) => role === "admin" && worlds);
  const admin = others ? "admin of every world" : "admin";
  throw new UserError(`${leaving.name} is the only ${admin}. Make someone else an ${admin} first.`);
}

export function updateMember(db: Db, { id }: Member, changes: Partial<typeof members.$inferSelect>): void {
  db.update(members)
    .set({ ...changes, updatedAt: new Date() })
    .where(eq(members.id, id))
    .run();
}

export function setRole(db: Db, email: string, role: Role, by: ChangedBy): void {
  writeTogether(db, () => {
    const member = requireMember(db, email);
    if (member.role === role) return;
    keepAnAdmin(db, member, by);
    updateMember(db, member, { role });
    const details = { ...identify(member), from: member.role, to: role };
    appendStaffAudit(db, { action: "account.setRole", ...by, details });
  });
}

/** Limits an account's role to some worlds or, with null, lifts the limit. */
export function setWorlds(db: Db, email: string, chosen: Worlds, by: ChangedBy): void {
  const worlds = inOrder(chosen);
  writeTogether(db, () => {
    const member = requireMember(db, email);
    if (member.worlds?.join() === worlds?.join()) return;
    keepAnAdmin(db, member, by);
    updateMember(db, member, { worlds });
    const details = { ...identify(member), from: member.worlds, to: worlds };
    appendStaffAudit(db, { action: "account.setWorlds", ...by, details });
  });
}

/** Disabling an account signs it out everywhere. */
export function setDisabled(db: Db, email: string, disabled: boolean, by: ChangedBy): void {
  writeTogether(db, () => {
    const member = requireMember(db, email);
    if (member.disabled === disabled) return;
    if (disabled) keepAnAdmin(db, member, by);
    updateMember(db, member, { disabled });
    endSessions(db, member);
    const action = disabled ? "account.disable" : "account.enable";
    appendStaffAudit(db, { action, ...by, details: identify(member) });
  });
}

/** Signs the account out everywhere, but for the session `keepSessionId`. */
export async function setPassword(
  db: Db,
  { email, password, keepSessionId }: { email: string; password: string; keepSessionId?: string },
  by: ChangedBy,
): Promise<void> {
  const hash = await hashPassword(password);
  writeTogether(db, () => {
    const member = requireMember(db, email);
    writePasswordHash(db, member, hash);
    updateMember(db, member, { lapsed: false });
    endSessions(db, member, keepSessionId);
    appendStaffAudit(db, { action: "account.setPassword", ...by, details: identify(member) });
  });
}

const passwordOf = ({ id }: Member) => and(eq(credentials.userId, id), eq(credentials.providerId, "credential"));

export function readPasswordHash(db: Db, member: Member): string | undefined {
  return db.select().from(credentials).where(passwordOf(member)).get()?.password ?? undefined;
}

export function writePasswordHash(db: Db, member: Member, hash: string | null): void {
  db.update(credentials).set({ password: hash, updatedAt: new Date() }).where(passwordOf(member)).run();
}

/** Ends sign-in links that haven't been used, too. */
export function endSessions(db: Db, { id }: Member, keepSessionId?: string): void {
  db.delete(verifications).where(eq(verifications.value, id)).run();
  const others = keepSessionId === undefined ? undefined : ne(sessions.id, keepSessionId);
  db.delete(sessions)
    .where(and(eq(sessions.userId, id), others))
    .run();
}
