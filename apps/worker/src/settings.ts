import type { Clock } from "@sexton/protocol";

/** Everything that a worker is told at start. The command line fills this from flags and variables. */
export interface WorkerSettings {
  dataDir: string;
  manifestsDir: string;
  host: string;
  port: number;
  /** Names a new world. For an existing one it must match, if given. */
  worldId?: string;
  /** Seeds a new world. Random if not given. */
  seed?: number;
  demoPlayers: number;
  /** The number of the first demo player. Default 1. */
  firstDemoPlayer?: number;
  clock: Clock;
  allowFaults: boolean;
  maxCommandsPerTick: number;
  retention: Retention;
  redisUrl?: string;
  /** Comma-separated, so that an old and a new token can overlap. Generated into the data folder if not given. */
  gameToken?: string;
  staffToken?: string;
}

export interface Retention {
  /** Commands, events, checkpoints and per-tick timings. */
  logDays: number;
  /** Ledger entries that belong to no death. */
  ledgerDays: number;
}
