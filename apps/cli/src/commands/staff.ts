import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { UserError } from "@sexton/protocol";
import { type Db, explainingProblems } from "@sexton/sqlite";
import {
  addMember,
  COMMAND_LINE_ACTOR,
  createStaffDb,
  generatePassword,
  listMembers,
  type Member,
  newMemberSchema,
  passwordSchema,
  ROLES,
  type Role,
  setDisabled,
  setPassword,
  setRole,
  setWorlds,
  type Worlds,
  worldsSchema,
} from "@sexton/staff";
import { importStaff } from "@sexton/staff/import";
import { Argument, Command, Option } from "commander";
import type { z } from "zod";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { describeImport } from "../terminal/staff-import.ts";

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
  console.log(options.json ? JSON.stringify(members) : tabulate(members));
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

const splitIds = (lists: string[]) => lists.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean);

const named = (worlds: Worlds) => worlds?.join(", ") ?? "every world";

async function resetPassword(email: string, options: Options) {
  const { password, made } = await choosePassword(options);
  await withStaffDb(options, (db) => setPassword(db, { email, password }, changedBy(options)));
  report(options, `${email} has a new password, and has been signed out.`, { email, password: made });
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

function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new UserError(parsed.error.issues.map((issue) => issue.message).join(" "));
  return parsed.data;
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

function tabulate(members: Member[]): string {
  if (members.length === 0) return "There are no accounts. Add one with `sexton staff add`.";
  const anyLimited = members.some(({ worlds }) => worlds);
  const rows = [
    ["NAME", "EMAIL", "ROLE", "STATE", "LAST SIGN-IN", anyLimited ? "WORLDS" : ""],
    ...members.map(({ name, email, role, worlds, disabled, lastSignInMs }) => [
      name,
      email,
      role,
      disabled ? "disabled" : "active",
      lastSignInMs === null ? "never" : new Date(lastSignInMs).toISOString(),
      anyLimited ? named(worlds) : "",
    ]),
  ];
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
