import { readFileSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import { packagePath } from "@sexton/sqlite";
import { Command } from "commander";
import { backupCommand } from "./commands/backup.ts";
import { consoleCommand } from "./commands/console.ts";
import { exportCommand } from "./commands/export.ts";
import { fleetCommand } from "./commands/fleet.ts";
import { importCommand } from "./commands/import.ts";
import { keyCommand } from "./commands/key.ts";
import { ledgerCommand } from "./commands/ledger.ts";
import { manifestsCommand } from "./commands/manifests.ts";
import { migrateCommand } from "./commands/migrate.ts";
import { readerCommand } from "./commands/reader.ts";
import { replayCommand } from "./commands/replay.ts";
import { replicaCommand } from "./commands/replica.ts";
import { staffCommand } from "./commands/staff.ts";
import { startCommand } from "./commands/start.ts";
import { testDeathCommand } from "./commands/test-death.ts";
import { verifyCommand } from "./commands/verify.ts";
import { workerCommand } from "./commands/worker.ts";
import { tidyEnvironment } from "./flags/environment.ts";
import { checkSqlite } from "./requirements/sqlite.mjs";

const RUN_WITHOUT_SQLITE = ["manifests", "import", "test-death"];

const { version, description } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));

const program = new Command("sexton").description(description).version(version);
const commands = [
  startCommand,
  workerCommand,
  readerCommand,
  consoleCommand,
  fleetCommand,
  manifestsCommand,
  importCommand,
  testDeathCommand,
  verifyCommand,
  replayCommand,
  ledgerCommand,
  exportCommand,
  backupCommand,
  replicaCommand,
  migrateCommand,
  staffCommand,
  keyCommand,
];
for (const command of commands) program.addCommand(command());

program.hook("preAction", () => {
  const unmet = RUN_WITHOUT_SQLITE.includes(program.args[0] ?? "") ? undefined : checkSqlite();
  if (unmet) throw new UserError(unmet);
});

try {
  tidyEnvironment();
  await program.parseAsync();
} catch (error) {
  // Anything else is a bug, and its stack trace is wanted.
  if (!(error instanceof UserError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
