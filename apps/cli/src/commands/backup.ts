import { statSync } from "node:fs";
import { holdsOnlyStaff, restoreBackup, writeBackup, writeStaffBackup } from "@sexton/db";
import { Command } from "commander";
import { addSharedFlags, dataDirOf, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { warnOfRestoredKeys } from "../keys/restored.ts";
import { announcing } from "../terminal/progress.ts";
import { grouped } from "../terminal/text.ts";

export function backupCommand(): Command {
  const backup = addSharedFlags(new Command("backup"), ["data"])
    .description("Copy a world and its staff accounts, or a fleet console's staff file, into one file while it runs")
    .argument("<file>", "the file to make")
    .configureHelp({ showGlobalOptions: true })
    .action((file: string, flags: SharedFlags) => {
      const dataDir = existingDataDirOf(flags);
      if (holdsOnlyStaff(dataDir)) return backUpStaff(dataDir, file);
      const { worldId, tick } = announcing(`Copying ${dataDir}`, (report) => writeBackup(dataDir, file, report));
      console.log(`Backed up world "${worldId}" at tick ${grouped(tick)} to ${withSize(file)}.`);
    });

  backup
    .command("restore")
    .description("Unpack a backup into an empty --data folder")
    .argument("<file>", "a file made by sexton backup")
    .action((file: string) => restore(file, dataDirOf(backup.opts<SharedFlags>())));
  return backup;
}

const withSize = (file: string) => `${file} (${(statSync(file).size / 1e6).toFixed(1)} MB)`;

function backUpStaff(dataDir: string, file: string): void {
  writeStaffBackup(dataDir, file);
  console.log(`Backed up the staff file to ${withSize(file)}. There is no world in ${dataDir}.`);
}

function restore(file: string, dataDir: string): void {
  const world = announcing(`Checking and unpacking ${file}`, (report) =>
    restoreBackup(file, dataDir, Date.now(), report),
  );
  if (world) {
    console.log(`Restored world "${world.worldId}" at tick ${grouped(world.tick)} into ${dataDir}.`);
    console.log("Tokens are not in a backup. Set the same ones as before, or copy tokens.json from the old folder.");
  } else {
    console.log(`Restored the staff file into ${dataDir}.`);
    console.log("Everyone is signed out. Accounts and passwords are as they were then: check `sexton staff list`.");
  }
  warnOfRestoredKeys(dataDir, world !== undefined);
}
