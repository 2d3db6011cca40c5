import { existsSync } from "node:fs";
import { isSameKeyName, isWorkerScope, SCOPES, UserError } from "@sexton/protocol";
import { dataFiles } from "@sexton/sqlite";
import { COMMAND_LINE_ACTOR } from "@sexton/staff";
import { addKey, generateKey, hashKey, isForWorkers, type NewKey, newKeySchema } from "@sexton/staff/keys";
import { Command, InvalidArgumentError, Option } from "commander";
import { checked, splitIds } from "../flags/checked.ts";
import { addSharedFlags, existingDataDirOf } from "../flags/shared.ts";
import { parsePeriod } from "../flags/times.ts";
import { worldsOption } from "../flags/worlds.ts";
import {
  type FoundKey,
  hasStaffFile,
  inEach,
  inStaffFile,
  oneWorker,
  type Place,
  staffFile,
  type WorkerPlace,
  workersInFile,
} from "../keys/places.ts";
import { type StaffClientFlags, workerUrlOption } from "../staff-client.ts";
import { tabulate } from "../terminal/table.ts";

interface Flags extends StaffClientFlags {
  scope?: string[];
  worlds?: string;
  limit?: string[];
  expires?: number;
  reason?: string;
  json?: boolean;
}

const SCOPES_HELP = `\nScopes:\n${tabulate(Object.entries(SCOPES).map(([scope, text]) => [`  ${scope}`, text]))}`;

const collect = (text: string, earlier: string[] = []) => [...earlier, ...splitIds([text])];

export function keyCommand(): Command {
  const key = new Command("key").description("Add, list and revoke the keys of game servers and tools");
  // Each takes all the flags, so that the line which added a key can revoke it.
  const subcommand = (name: string, description: string) => {
    const command = addSharedFlags(key.command(name).description(description), ["data"]);
    const forAdding = [
      new Option("--scope <scopes>", "what it may do, with commas between").argParser(collect),
      new Option("--limit <ids>", "limit it to these worlds (default: every world)").argParser(collect),
      new Option("--expires <when>", "such as 90d or 2027-03-14 (default: never)").argParser(expiry),
    ];
    for (const option of forAdding) command.addOption(option.hideHelp(name !== "add"));
    return command
      .addOption(workerUrlOption())
      .addOption(worldsOption())
      .addOption(new Option("--reason <text>", "why, for the audit log").hideHelp(name === "list"))
      .option("--json", "print the result as JSON");
  };
  const named = (name: string, description: string) =>
    subcommand(name, description).argument("<name>", "the name under which the audit log shows the key");

  named("add", "Make a key, and show it once").addHelpText("after", SCOPES_HELP).action(add);
  subcommand("list", "List the keys").action(list);
  named("revoke", "End a key for good").action((name, _, command) => change("revoke", name, command));
  named("confirm", "Say that a key which came back in a restore is still wanted").action((name, _, command) =>
    change("confirm", name, command),
  );
  return key;
}

/** A length of time counts from now, and a day lasts to its end. */
function expiry(text: string): number {
  const now = new Date();
  try {
    const { toMs } = parsePeriod(text, now);
    return /^[\d.]+ ?[a-z]+$/i.test(text.trim()) ? 2 * now.getTime() - toMs : toMs;
  } catch {
    throw new InvalidArgumentError("It must be a length of time such as 12h or 90d, or a date such as 2027-03-14.");
  }
}

const changedBy = ({ reason }: Flags) => ({ actor: COMMAND_LINE_ACTOR, reason: reason?.trim() || undefined });
const isTyped = (command: Command, flag: keyof Flags) => command.getOptionValueSource(flag) === "cli";
const namesWorkers = (command: Command) => isTyped(command, "workerUrl") || isTyped(command, "worlds");

function workersOf(command: Command, limit?: readonly string[]): WorkerPlace[] {
  const flags = command.opts<Flags>();
  if (isTyped(command, "workerUrl") && isTyped(command, "worlds"))
    throw new UserError("Give --worker-url or --worlds, not both.");
  if (flags.worlds !== undefined && !isTyped(command, "workerUrl")) return workersInFile(flags.worlds, limit);
  if (limit) throw new UserError("One worker's key is for its world alone. --limit chooses among those of --worlds.");
  return [oneWorker(flags)];
}

/** Where the scope or the flags say. If neither does, wherever this folder and environment lead. */
function placesOf(command: Command): Place[] {
  const flags = command.opts<Flags>();
  const dataDir = existingDataDirOf(flags);
  if (flags.scope && !flags.scope.some(isWorkerScope)) return [staffFile(dataDir)];
  if (flags.scope || namesWorkers(command) || !hasStaffFile(dataDir)) return workersOf(command);
  const hasWorkers = flags.worlds !== undefined || existsSync(dataFiles(dataDir).world);
  return [staffFile(dataDir), ...(hasWorkers ? workersOf(command) : [])];
}

async function add(name: string, flags: Flags, command: Command): Promise<void> {
  if (!flags.scope) throw new UserError(`Say what the key may do with --scope.\n${SCOPES_HELP}`);
  const input = checked(newKeySchema, { name, scopes: flags.scope, worlds: flags.limit, expiresAtMs: flags.expires });
  if (!isForWorkers(input) && namesWorkers(command))
    throw new UserError(
      "A tool's key is kept by the console. Name its folder with --data, and any worlds with --limit.",
    );
  const key = isForWorkers(input)
    ? await addToWorkers(workersOf(command, flags.limit), input, flags)
    : inStaffFile(existingDataDirOf(flags), (db) => addKey(db, input, changedBy(flags))).secret;
  console.log(flags.json ? JSON.stringify({ key }) : `Added ${input.name}. Its key, shown only now: ${key}`);
}

/** In all of them or in none, since a key that some of a server's worlds refuse would strand players who hop. */
async function addToWorkers(workers: WorkerPlace[], { name, scopes, expiresAtMs = null }: NewKey, flags: Flags) {
  const checks = await inEach(workers, async (worker) => {
    if ((await worker.list()).some((other) => isLive(other) && isSameKeyName(other.name, name)))
      throw new UserError(`A key of ${worker.label} is already named ${name}. Revoke it, or choose another name.`);
  });
  if (checks.failures.length > 0) throw new UserError(`No key was made. ${problemsIn(checks)}`);

  const secret = generateKey();
  const key = { hash: hashKey(secret), name, scopes: scopes.filter(isWorkerScope), expiresAtMs };
  const added = await inEach(workers, (worker) => worker.change("add", key, changedBy(flags)));
  if (added.failures.length === 0) return secret;
  // Nobody will have the secret, so this only frees the name.
  await inEach(workers, (worker) =>
    worker.change("revoke", key, { ...changedBy(flags), reason: "It was never shown" }),
  );
  throw new UserError(`No key was made. ${problemsIn(added)}`);
}

const isLive = ({ state }: FoundKey) => state === "active" || state === "restored";
const problemsIn = ({ failures }: { failures: { problem: string }[] }) =>
  failures.map(({ problem }) => problem).join(" ");
const labelsOf = (outcomes: { place: Place }[]) => outcomes.map(({ place }) => place.label);

async function change(verb: "revoke" | "confirm", name: string, command: Command): Promise<void> {
  const flags = command.opts<Flags>();
  const outcome = await inEach(placesOf(command), async (place) => {
    const named = (await place.list()).filter((key) => isSameKeyName(key.name, name));
    const due = named.filter((key) => (verb === "revoke" ? key.state !== "revoked" : isLive(key)));
    for (const key of due) await key.change(verb, changedBy(flags));
    return verb === "revoke" ? named : due;
  });
  const done = outcome.answers.filter(({ answer }) => answer.length > 0);
  const found = done.flatMap(({ answer }) => answer);
  const isOfTool = found.length > 0 && !found.some(isForWorkers);
  const past = verb === "revoke" ? "revoked" : "confirmed";

  if (outcome.failures.length > 0 && !isOfTool) {
    const where = labelsOf(outcome.failures).join(", ");
    const some =
      done.length > 0 ? `${name} is ${past} in ${labelsOf(done).join(", ")}, but not` : `${name} is not ${past}`;
    throw new UserError(`${some} in ${where}. Run this again. ${problemsIn(outcome)}`);
  }
  if (done.length === 0) {
    const where = labelsOf(outcome.answers).join(", ");
    throw new UserError(`There is no ${verb === "confirm" ? "working " : ""}key named ${name} in ${where}.`);
  }
  if (outcome.failures.length > 0) console.error(`warning: Only the console was asked. ${problemsIn(outcome)}`);
  if (verb === "revoke" && found.every(({ isRecord }) => isRecord))
    console.error("warning: It works in each world until the running console has told it. The Keys page shows that.");
  const places = labelsOf(done);
  console.log(flags.json ? JSON.stringify({ name, [past]: places }) : `${name} is ${past} in ${places.join(", ")}.`);
}

const timeOrNever = (timeMs: number | null) => (timeMs === null ? "never" : new Date(timeMs).toISOString());

async function list(flags: Flags, command: Command): Promise<void> {
  const outcome = await inEach(placesOf(command), (place) => place.list());
  const keys = outcome.answers.flatMap(({ place, answer }) =>
    answer.map(({ name, scopes, state, worlds, expiresAtMs, lastUsedMs }) => ({
      ...{ name, scopes, state, worlds, expiresAtMs, lastUsedMs },
      keptBy: place.label,
    })),
  );
  const rows = keys.map(({ name, scopes, state, worlds, expiresAtMs, lastUsedMs, keptBy }) => [
    ...[name, scopes.join(","), state, timeOrNever(lastUsedMs), timeOrNever(expiresAtMs)],
    worlds === undefined ? keptBy : `${keptBy}, for ${worlds?.join(", ") ?? "every world"}`,
  ]);
  if (flags.json) console.log(JSON.stringify(keys));
  else if (keys.length > 0)
    console.log(tabulate([["NAME", "SCOPES", "STATE", "LAST USED", "EXPIRES", "KEPT BY"], ...rows]));
  else if (outcome.failures.length === 0) console.log("There are no keys. Add one with `sexton key add`.");
  if (outcome.failures.length > 0) throw new UserError(`The list is not whole. ${problemsIn(outcome)}`);
}
