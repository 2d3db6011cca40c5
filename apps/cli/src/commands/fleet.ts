import { existsSync } from "node:fs";
import {
  type Author,
  callBack,
  checkFleet,
  connectWorld,
  type FleetWorld,
  mendFleet,
  RETIRED_DAYS,
  readWorldsFile,
  settleTie,
} from "@sexton/fleet";
import { UserError } from "@sexton/protocol";
import { dataFiles } from "@sexton/sqlite";
import { COMMAND_LINE_ACTOR } from "@sexton/staff";
import { Command, InvalidArgumentError, Option } from "commander";
import { wholeNumber } from "../flags/values.ts";
import { worldsOption } from "../flags/worlds.ts";
import { describeCheck, describeMend } from "../fleet/print.ts";
import { readForgottenRequests } from "../fleet/requests.ts";
import { printable } from "../terminal/text.ts";
import { fleetDemoCommand } from "./fleet-demo.ts";

/** Longer than a page would wait: a large world answers slowly while it starts after a restore. */
const TIMEOUT_MS = 30_000;

interface FleetFlags {
  worlds: string;
  reason: string;
}

interface CheckFlags extends FleetFlags {
  mend?: boolean;
  json?: boolean;
  data?: string;
  retiredDays: number;
}

interface HopFlags extends FleetFlags {
  home: string;
  hop: number;
}

export function fleetCommand(): Command {
  return new Command("fleet")
    .description("Work on every world in a worlds file")
    .addCommand(checkCommand())
    .addCommand(callBackCommand())
    .addCommand(settleCommand())
    .addCommand(fleetDemoCommand());
}

const worldsOf = ({ worlds }: FleetFlags): FleetWorld[] =>
  readWorldsFile(worlds).map((entry) => connectWorld(entry, { timeoutMs: TIMEOUT_MS }));

const authorOf = ({ reason }: FleetFlags): Author => ({ actor: COMMAND_LINE_ACTOR, reason });

function reasonOption(): Option {
  return new Option("--reason <text>", "why, for the audit log").argParser((text) => {
    if (text.trim() && text.length <= 2000) return text.trim();
    throw new InvalidArgumentError("It must be from 1 to 2,000 characters.");
  });
}

function checkCommand(): Command {
  return new Command("check")
    .description("Find each character that is in two worlds or in none. Exits 1 if anything needs mending")
    .addOption(worldsOption().makeOptionMandatory())
    .option("--mend", "put each in exactly one world, carry parcels, and let restored worlds take hops again")
    .addOption(reasonOption().default("The fleet check"))
    .addOption(
      new Option("--data <dir>", "the console's folder, to list requests that a restore undid").env("SEXTON_DATA"),
    )
    .option("--retired-days <days>", "how far back retired copies are listed", wholeNumber(1, 36_500), RETIRED_DAYS)
    .option("--json", "print the report as JSON")
    .action(check);
}

async function check(flags: CheckFlags, command: Command): Promise<void> {
  const worlds = worldsOf(flags);
  const staffDir = flags.data !== undefined && existsSync(dataFiles(flags.data).staff) ? flags.data : undefined;
  // The variable may be there for a worker's sake.
  if (staffDir === undefined && command.getOptionValueSource("data") === "cli") {
    throw new UserError(`There is no staff file in ${flags.data}. --data names the console's folder.`);
  }
  // First, so that a staff file that can't be read doesn't cost the report of a mend.
  const forgotten = staffDir === undefined ? undefined : await readForgottenRequests(staffDir, worlds);
  const requests = forgotten?.requests ?? null;

  const options = { retiredDays: flags.retiredDays };
  const mend = flags.mend ? await mendFleet(worlds, authorOf(flags), options) : undefined;
  const report = mend?.after ?? (await checkFleet(worlds, options));
  if (report.missing.length === 0 && forgotten?.missing.length)
    Object.assign(report, { ok: false, missing: forgotten.missing });

  if (flags.json) console.log(JSON.stringify({ ...(mend ?? report), requests }));
  else console.log(mend ? describeMend(mend, requests) : describeCheck(report, requests));
  if (!report.ok) process.exitCode = 1;
}

function hopCommand(name: string, hopIs: string): Command {
  return new Command(name)
    .argument("<player>", "the character's id")
    .addOption(worldsOption().makeOptionMandatory())
    .requiredOption("--home <world>", "the world that the character first left")
    .requiredOption("--hop <n>", hopIs, wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .addOption(reasonOption().makeOptionMandatory());
}

function callBackCommand(): Command {
  return hopCommand("call-back", "the hop that has not arrived")
    .description("Void a hop at its destination, and have its source take the character back")
    .requiredOption("--from <world>", "the world that it left")
    .option("--no-such-world", "confirm that the destination, which is not in the worlds file, doesn't exist")
    .action(async (playerId: string, flags: HopFlags & { from: string; suchWorld: boolean }) => {
      const { home, hop, from: fromWorld, suchWorld } = flags;
      const request = { playerId, home, hop, fromWorld, confirmNoSuchWorld: !suchWorld };
      const result = await callBack(worldsOf(flags), request, authorOf(flags));
      if (result.outcome === "called_back") return console.log(`The character is back in ${fromWorld}.`);
      const advice = {
        waiting: " Nothing is lost meanwhile: run this again later.",
        unknown_world: " Add it to the file, or confirm with --no-such-world.",
        refused: "",
      }[result.outcome];
      throw new UserError(printable(result.message) + advice);
    });
}

function settleCommand(): Command {
  return hopCommand("settle", "its highest hop, as the check gave it")
    .description("Choose which world's copy of a character goes on, where the check leaves that to an admin")
    .requiredOption("--keep <world>", "the world whose copy is kept. The others are retired")
    .action(async (playerId: string, flags: HopFlags & { keep: string }) => {
      const { home, hop, keep: keepWorld } = flags;
      const result = await settleTie(worldsOf(flags), { playerId, home, hop, keepWorld }, authorOf(flags));
      if (!result.ok) throw new UserError(printable(result.message));
      console.log(`The character goes on in ${keepWorld}.`);
    });
}
