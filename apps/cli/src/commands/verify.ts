import { holdsOnlyStaff, verifyWorld } from "@sexton/db";
import { UserError } from "@sexton/protocol";
import { verifyStaff } from "@sexton/staff";
import { Command, InvalidArgumentError } from "commander";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { type Period, parsePeriod } from "../flags/times.ts";
import { HeadsCheck } from "../heads/check.ts";
import { readSavedHeads } from "../heads/read.ts";
import { readingWorld } from "../reading-world.ts";
import { withProgress } from "../terminal/progress.ts";
import { counted, grouped } from "../terminal/text.ts";

const PROBLEMS_LISTED = 100;

interface VerifyFlags extends SharedFlags {
  head?: string[];
  heads?: string[];
  lost?: Period[];
}

export function verifyCommand(): Command {
  const command = new Command("verify")
    .description("Recount the ledger against all holdings, and check every table, index and audit chain")
    .option("--head <text...>", "a saved head of an audit chain, which the chain must still lead through")
    .option("--heads <file...>", "a file with saved heads anywhere in its text, such as a chat's export")
    .option("--lost <from..to>", "excuse the heads of a period that you know a restore lost; repeatable", addPeriod);
  return addSharedFlags(command, ["data"]).action((flags: VerifyFlags) => {
    const dataDir = existingDataDirOf(flags);
    const saved = readSavedHeads(flags.head ?? [], flags.heads ?? []);
    if (flags.lost && saved.length === 0)
      throw new UserError("--lost excuses saved heads. Give --head or --heads too.");
    const heads = new HeadsCheck(saved, flags.lost ?? []);

    const { problems, ifNone } = holdsOnlyStaff(dataDir) ? checkStaffFile(dataDir) : checkWorld(dataDir, heads);
    heads.staff(dataDir);
    const against = heads.finish();
    for (const line of against.lines) console.log(line);
    // The heads of a file that has failed are not worth saving.
    const toSave = heads.current.length > 0 ? ["Heads to save, away from this machine:", ...heads.current] : [];
    conclude([...against.problems, ...problems], [ifNone, ...toSave].join("\n"));
  });
}

function addPeriod(text: string, earlier: Period[] = []): Period[] {
  const [from, to, ...more] = text.split("..");
  if (!from || !to || more.length > 0)
    throw new InvalidArgumentError(
      `It must be the backup's time and the restore's, as in "2026-03-14 03:00..2026-03-14 09:30".`,
    );
  const period = { fromMs: parsePeriod(from).fromMs, toMs: parsePeriod(to).toMs };
  if (period.fromMs > period.toMs) throw new InvalidArgumentError("It ends before it starts.");
  return [...earlier, period];
}

function checkWorld(dataDir: string, heads: HeadsCheck) {
  const world = readingWorld(
    dataDir,
    (db, original) => {
      // First, so that beside a running worker the chain is then checked at least as far as its head.
      heads.world(db);
      return withProgress((report) => verifyWorld(db, report, original));
    },
    { atLength: true },
  );
  const staff = verifyStaff(dataDir);
  const checked = [
    counted(world.ledgerEntries, "ledger entry", "ledger entries"),
    counted(world.deaths, "death"),
    counted(world.auditRows + staff.auditRows, "audit row"),
  ];
  console.log(`Checked ${dataDir} at tick ${grouped(world.tick)}: ${checked.join(", ")}.`);
  const problems = [...world.problems, ...staff.problems];
  return { problems, ifNone: "Every item is accounted for, and the audit chains are whole." };
}

function checkStaffFile(dataDir: string) {
  const { auditRows, problems } = verifyStaff(dataDir);
  console.log(`Checked ${dataDir}, which has a staff file and no world: ${counted(auditRows, "audit row")}.`);
  return { problems, ifNone: "The staff file and its audit chain are whole." };
}

function conclude(problems: string[], ifNone: string): void {
  if (problems.length === 0) {
    console.log(ifNone);
    return;
  }
  console.error(`Found ${counted(problems.length, "problem")}:`);
  for (const problem of problems.slice(0, PROBLEMS_LISTED)) console.error(`  ${problem}`);
  if (problems.length > PROBLEMS_LISTED) console.error(`  and ${grouped(problems.length - PROBLEMS_LISTED)} more`);
  process.exitCode = 1;
}
