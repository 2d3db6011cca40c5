import { statSync } from "node:fs";
import { restoreBackup, writeBackup } from "@sexton/db";
import { Command } from "commander";
import { addSharedFlags, dataDirOf, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { announcing } from "../terminal/progress.ts";
import { grouped } from "../terminal/text.ts";

export function backupCommand(): Command {
  const backup = addSharedFlags(new Command("backup"), ["data"])
    .description("Copy a world and its staff accounts into one file, while it runs")
    .argument("<file>", "the file to make")
    .configureHelp({ showGlobalOptions: true })
    .action((file: string, flags: SharedFlags) => {
      const dataDir = existingDataDirOf(flags);
      const { worldId, tick } = announcing(`Copying ${dataDir}`, (report) => writeBackup(dataDir, file, report));
      console.log(
        `Backed up world "${worldId}" at tick ${grouped(tick)} to ${file} (${(statSync(file).size / 1e6).toFixed(1)} MB).`,
      );
    });

  backup
    .command("restore")
    .description("Unpack a backup into an empty --data folder")
    .argument("<file>", "a file made by sexton backup")
    .action((file: string) => {
      const dataDir = dataDirOf(backup.opts<SharedFlags>());
      const { worldId, tick } = announcing(`Checking and unpacking ${file}`, (report) =>
        restoreBackup(file, dataDir, Date.now(), report),
      );
      console.log(`Restored world "${worldId}" at tick ${grouped(tick)} into ${dataDir}.`);
      console.log("Tokens are not in a backup. Set the same ones as before, or copy tokens.json from the old folder.");
    });
  return backup;
}
