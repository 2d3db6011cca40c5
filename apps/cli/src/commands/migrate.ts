import { statSync } from "node:fs";
import { migrateFolder } from "@sexton/db";
import { dataFiles } from "@sexton/sqlite";
import { Command } from "commander";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { withProgress } from "../terminal/progress.ts";

export function migrateCommand(): Command {
  const command = new Command("migrate").description(
    "Bring a stopped world to this release's format, as a worker's start would. If cut short, it goes on from there",
  );
  return addSharedFlags(command, ["data"]).action((flags: SharedFlags) => {
    const dataDir = existingDataDirOf(flags);
    const changed = withProgress((report) =>
      migrateFolder(dataDir, (doing, notice) => (notice ? console.log(`${doing}.`) : report(doing))),
    );
    const megabytes = (statSync(dataFiles(dataDir).world).size / 1e6).toFixed(1);
    console.log(`The world in ${dataDir} ${changed ? "is" : "was already"} in format 2 (${megabytes} MB).`);
  });
}
