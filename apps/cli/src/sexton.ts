#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { packagePath, UserError } from "@sexton/db";
import { Command } from "commander";
import { backupCommand } from "./commands/backup.ts";
import { consoleCommand } from "./commands/console.ts";
import { manifestsCommand } from "./commands/manifests.ts";
import { replayCommand } from "./commands/replay.ts";
import { staffCommand } from "./commands/staff.ts";
import { startCommand } from "./commands/start.ts";
import { testDeathCommand } from "./commands/test-death.ts";
import { verifyCommand } from "./commands/verify.ts";
import { workerCommand } from "./commands/worker.ts";
import { tidyEnvironment } from "./flags/environment.ts";

const { version, description } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));

const program = new Command("sexton").description(description).version(version);
const commands = [
  startCommand,
  workerCommand,
  consoleCommand,
  manifestsCommand,
  testDeathCommand,
  verifyCommand,
  replayCommand,
  backupCommand,
  staffCommand,
];
for (const command of commands) program.addCommand(command());

try {
  tidyEnvironment();
  await program.parseAsync();
} catch (error) {
  // Anything else is a bug, and its stack trace is wanted.
  if (!(error instanceof UserError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
