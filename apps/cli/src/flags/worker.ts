import type { WorkerSettings } from "@sexton/worker";
import { type Command, Option } from "commander";
import { type Level, type Logger, pino } from "pino";
import { secretsFromEnvironment } from "./environment.ts";
import { addSharedFlags, dataDirOf, manifestsDirOf, type SharedFlags } from "./shared.ts";
import { portNumber, wholeNumber } from "./values.ts";

export const DEFAULT_WORKER_PORT = 4600;

export interface WorkerFlags extends SharedFlags {
  maxCommandsPerTick: number;
  logDays: number;
  ledgerDays: number;
  logLevel: Level | "silent";
}

export function workerPortOption(flag: string): Option {
  return new Option(`${flag} <port>`, "the worker's port")
    .env("SEXTON_WORKER_PORT")
    .argParser(portNumber)
    .default(DEFAULT_WORKER_PORT);
}

export function addWorkerFlags(command: Command, logLevel: Level): Command {
  const days = wholeNumber(1, 36_500);
  return addSharedFlags(command, "all")
    .addOption(
      new Option("--max-commands-per-tick <n>", "a tick takes whole requests up to this many commands")
        .env("SEXTON_MAX_COMMANDS_PER_TICK")
        .argParser(wholeNumber(1, 100_000))
        .default(30_000),
    )
    .addOption(
      new Option("--log-days <days>", "how long commands and events are kept")
        .env("SEXTON_LOG_DAYS")
        .argParser(days)
        .default(2),
    )
    .addOption(
      new Option("--ledger-days <days>", "how long ledger entries that belong to no death are kept")
        .env("SEXTON_LEDGER_DAYS")
        .argParser(days)
        .default(30),
    )
    .addOption(logLevelOption(logLevel));
}

export function logLevelOption(byDefault: Level): Option {
  return new Option("--log-level <level>", "the least serious log lines to print")
    .env("SEXTON_LOG_LEVEL")
    .choices(["debug", "info", "warn", "error", "silent"])
    .default(byDefault);
}

export function workerSettingsOf(flags: WorkerFlags, port: number): WorkerSettings {
  return {
    dataDir: dataDirOf(flags),
    manifestsDir: manifestsDirOf(flags),
    host: flags.host,
    port,
    worldId: flags.world,
    seed: flags.seed,
    demoPlayers: flags.demo,
    clock: flags.clock,
    allowFaults: flags.allowFaults ?? false,
    maxCommandsPerTick: flags.maxCommandsPerTick,
    retention: { logDays: flags.logDays, ledgerDays: flags.ledgerDays },
    ...secretsFromEnvironment(),
  };
}

/** JSON lines on standard output. */
export function loggerOf({ logLevel }: Pick<WorkerFlags, "logLevel">): Logger {
  // A line that can't be written, as on a full disk, is dropped. Pino's own stream would try again for ever.
  const output = process.stdout.on("error", () => {});
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ level: logLevel, base: undefined, timestamp: pino.stdTimeFunctions.isoTime, formatters }, output);
}
