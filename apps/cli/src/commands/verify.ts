import { holdsOnlyStaff, verifyWorld } from "@sexton/db";
import { verifyStaff } from "@sexton/staff";
import { Command } from "commander";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { readingWorld } from "../reading-world.ts";
import { withProgress } from "../terminal/progress.ts";
import { counted, grouped } from "../terminal/text.ts";

const PROBLEMS_LISTED = 100;

export function verifyCommand(): Command {
  const command = new Command("verify").description(
    "Recount the ledger against all holdings, and check every table, index and audit chain",
  );
  return addSharedFlags(command, ["data"]).action((flags: SharedFlags) => {
    const dataDir = existingDataDirOf(flags);
    if (holdsOnlyStaff(dataDir)) checkStaffFile(dataDir);
    else checkWorld(dataDir);
  });
}

function checkWorld(dataDir: string): void {
  const world = readingWorld(dataDir, (db, original) => withProgress((report) => verifyWorld(db, report, original)), {
    atLength: true,
  });
  const staff = verifyStaff(dataDir);
  const checked = [
    counted(world.ledgerEntries, "ledger entry", "ledger entries"),
    counted(world.deaths, "death"),
    counted(world.auditRows + staff.auditRows, "audit row"),
  ];
  console.log(`Checked ${dataDir} at tick ${grouped(world.tick)}: ${checked.join(", ")}.`);
  conclude([...world.problems, ...staff.problems], "Every item is accounted for, and the audit chains are whole.");
}

function checkStaffFile(dataDir: string): void {
  const { auditRows, problems } = verifyStaff(dataDir);
  console.log(`Checked ${dataDir}, which has a staff file and no world: ${counted(auditRows, "audit row")}.`);
  conclude(problems, "The staff file and its audit chain are whole.");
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
