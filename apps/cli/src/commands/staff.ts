import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { UserError } from "@sexton/protocol";
import { type Db, explainingProblems } from "@sexton/sqlite";
import {
  addMember,
  COMMAND_LINE_ACTOR,
  createStaffDb,
  generatePassword,
  issueSignInToken,
  listMembers,
  type Member,
  newMemberSchema,
  passwordSchema,
  ROLES,
  type Role,
  resetSecondFactor,
  SIGN_IN_LINK_MINUTES,
  setDisabled,
  setPassword,
  setRole,
  setSecondFactorRoles,
  setWorlds,
  unlinkSingleSignOn,
  type Worlds,
  worldsSchema,
} from "@sexton/staff";
import { importStaff } from "@sexton/staff/import";
import { Argument, Command, Option } from "commander";
import { checked, splitIds } from "../flags/checked.ts";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { httpUrl } from "../flags/values.ts";
import { describeImport } from "../terminal/staff-import.ts";
import { tabulate } from "../terminal/table.ts";

interface Options extends SharedFlags {
  json?: boolean;
  reason?: string;
  passwordStdin?: boolean;
}

const PASSWORD_STDIN = "read the password from standard input, rather than making one and printing it";

export function staffCommand(): Command {
  const staff = new Command("staff").description("Manage the console's accounts, whether or not it is running");
  const subcommand = (name: string, description: string) =>
    addSharedFlags(staff.command(name).description(description), ["data"]).option("--json", "print the result as JSON");
  const change = (name: string, description: string) =>
    subcommand(name, description)
      .argument("<email>", "the email that the account signs in with")
      .option("--reason <text>", "why, for the audit log");

  change("add", "Add an account")
    .requiredOption("--name <name>", "the name under which the audit log shows their actions")
    .addOption(new Option("--role <role>", "what they may do").choices(ROLES).makeOptionMandatory())
    .option("--worlds <ids>", "limit the role to these worlds, with commas between them (default: every world)")
    .option("--password-stdin", PASSWORD_STDIN)
    .action(add);
  subcommand("list", "List the accounts").action(list);
  change("disable", "Sign an account out, and keep it from signing in").action((email: string, options: Options) =>
    switchAccount(email, true, options),
  );
  change("enable", "Let a disabled account sign in again").action((email: string, options: Options) =>
    switchAccount(email, false, options),
  );
  change("role", "Change an account's role")
    .addArgument(new Argument("<role>", "the new role").choices(ROLES))
    .action(changeRole);
  change("worlds", "Limit an account's role to some worlds, or lift the limit")
    .argument("[ids...]", "the worlds that it is to have, in place of those that it has")
    .option("--all", "every world, those added later included")
    .action(changeWorlds);
  change("reset-password", "Give an account a new password, and sign it out")
    .option("--password-stdin", PASSWORD_STDIN)
    .action(resetPassword);
  change("reset-second-factor", "Remove an account's second factor, and sign it out").action(resetFactor);
  subcommand("require-second-factor", "Choose the roles in which a password needs a second factor")
    .argument("[roles...]", `any of ${ROLES.join(", ")}, in place of those chosen before`)
    .option("--none", "no role")
    .option("--reason <text>", "why, for the audit log")
    .action(requireFactor);
  change("sign-in-link", "Print a link that signs an account in once, with no password, code or provider")
    .addOption(
      new Option("--url <url>", "the console's address")
        .env("SEXTON_PUBLIC_URL")
        .argParser((url) => url && httpUrl(url)),
    )
    .action(printSignInLink);
  change("unlink", "Part an account from its identity at the single sign-on provider, and sign it out").action(unlink);
  addSharedFlags(staff.command("import"), ["data"])
    .description("Merge a world's staff file into that of the console in --data")
    .argument("<dir>", "the world's data folder, or a copy of its staff.sqlite with --world ID")
    .option("--extend", "give the world to accounts here that have the same email and role there")
    .option("--reason <text>", "why, for the audit log")
    .option("--json", "print the result as JSON")
    .action(importFrom);
  return staff;
}

async function add(email: string, options: Options & { name: string; role: Role; worlds?: string }) {
  const { password, made } = await choosePassword(options);
  const worlds = options.worlds === undefined ? null : splitIds([options.worlds]);
  const input = checked(newMemberSchema, { email, name: options.name, role: options.role, password, worlds });
  const member = await withStaffDb(options, (db) => addMember(db, input, changedBy(options)), { mayCreate: true });
  const where = member.worlds ? ` in ${named(member.worlds)}` : "";
  report(options, `Added ${member.name} <${member.email}> as ${member.role}${where}.`, { ...member, password: made });
}

async function list(options: Options) {
  const members = await withStaffDb(options, listMembers);
  console.log(options.json ? JSON.stringify(members) : describeMembers(members));
}

async function switchAccount(email: string, disabled: boolean, options: Options) {
  await withStaffDb(options, (db) => setDisabled(db, email, disabled, changedBy(options)));
  report(options, `${email} is ${disabled ? "disabled" : "enabled"}.`, { email, disabled });
}

async function changeRole(email: string, role: Role, options: Options) {
  await withStaffDb(options, (db) => setRole(db, email, role, changedBy(options)));
  report(options, `${email} now has the ${role} role.`, { email, role });
}

async function changeWorlds(email: string, ids: string[], options: Options & { all?: boolean }) {
  if (ids.length > 0 === Boolean(options.all)) throw new UserError("Name the worlds, or give --all, but not both.");
  const worlds = checked(worldsSchema, options.all ? null : splitIds(ids));
  await withStaffDb(options, (db) => setWorlds(db, email, worlds, changedBy(options)));
  report(options, `${email} now has ${named(worlds)}.`, { email, worlds });
}

const named = (worlds: Worlds) => worlds?.join(", ") ?? "every world";

async function resetPassword(email: string, options: Options) {
  const { password, made } = await choosePassword(options);
  await withStaffDb(options, (db) => setPassword(db, { email, password }, changedBy(options)));
  report(options, `${email} has a new password, and has been signed out.`, { email, password: made });
}

async function resetFactor(email: string, options: Options) {
  await withStaffDb(options, (db) => resetSecondFactor(db, email, changedBy(options)));
  report(options, `${email} no longer has a second factor, and has been signed out.`, { email });
}

async function requireFactor(names: string[], options: Options & { none?: boolean }) {
  if (names.length > 0 === Boolean(options.none)) throw new UserError("Name the roles, or give --none, but not both.");
  const chosen = checked(newMemberSchema.shape.role.array(), splitIds(names));
  const roles = await withStaffDb(options, (db) => setSecondFactorRoles(db, chosen, changedBy(options)));
  report(options, `A password needs a second factor for ${roles.join(", ") || "no role"}.`, { roles });
}

async function printSignInLink(email: string, options: Options & { url?: string }) {
  const token = await withStaffDb(options, (db) => issueSignInToken(db, email, changedBy(options)));
  const link = `${options.url ? new URL(options.url).origin : ""}/sign-in?token=${token}`;
  const where = options.url ? "" : " Put the console's address before it.";
  report(options, `This signs ${email} in once, within ${SIGN_IN_LINK_MINUTES} minutes.${where}\n${link}`, {
    email,
    link,
  });
}

async function unlink(email: string, options: Options) {
  await withStaffDb(options, (db) => unlinkSingleSignOn(db, email, changedBy(options)));
  report(options, `${email} is unlinked. The next single sign-on with that verified email takes the account.`, {
    email,
  });
}

function importFrom(dir: string, options: Options & { extend?: boolean }, command: Command) {
  if (options.data === undefined) throw new UserError("Name the console's own folder with --data.");
  // A variable that was set for some world's worker says nothing of this file.
  const worldId = command.getOptionValueSource("world") === "cli" ? options.world : undefined;
  const imported = importStaff(dir, options.data, { ...changedBy(options), worldId, extend: options.extend });
  console.log(options.json ? JSON.stringify(imported) : describeImport(imported));
}

const changedBy = ({ reason }: Options) => ({ actor: COMMAND_LINE_ACTOR, reason });

/** A password is never an argument, which other users could read in the process list. */
async function choosePassword({ passwordStdin }: Options): Promise<{ password: string; made?: string }> {
  if (passwordStdin) return { password: checked(passwordSchema, (await text(process.stdin)).replace(/\r?\n$/, "")) };
  const password = generatePassword();
  return { password, made: password };
}

async function withStaffDb<T>(options: Options, use: (db: Db) => T, { mayCreate = false } = {}): Promise<Awaited<T>> {
  const data = existingDataDirOf(options);
  if (!mayCreate && !existsSync(data))
    throw new UserError(`There is no folder ${data}. Name the data folder with --data.`);
  const db = createStaffDb(data);
  try {
    return await explainingProblems(db.$client.name, () => use(db));
  } finally {
    db.$client.close();
  }
}

function report({ json }: Options, message: string, result: { password?: string; [field: string]: unknown }): void {
  if (json) console.log(JSON.stringify(result));
  else console.log(result.password ? `${message}\nPassword, shown only now: ${result.password}` : message);
}

function describeMembers(members: Member[]): string {
  if (members.length === 0) return "There are no accounts. Add one with `sexton staff add`.";
  const anyLimited = members.some(({ worlds }) => worlds);
  const rows = [
    ["NAME", "EMAIL", "ROLE", "STATE", "LAST SIGN-IN", anyLimited ? "WORLDS" : ""],
    ...members.map(({ name, email, role, worlds, disabled, lapsed, lastSignInMs }) => [
      name,
      email,
      role,
      disabled ? "disabled" : lapsed ? "no group" : "active",
      lastSignInMs === null ? "never" : new Date(lastSignInMs).toISOString(),
      anyLimited ? named(worlds) : "",
    ]),
  ];
  return tabulate(rows);
}
