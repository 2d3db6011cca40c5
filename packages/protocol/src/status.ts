export const CLOCKS = ["realtime", "game", "manual"] as const;
export type Clock = (typeof CLOCKS)[number];

/** The answer of `GET /v1/status`. All times are the worker's. */
export interface WorkerStatus {
  worldId: string;
  demo: boolean;
  clock: Clock;
  faultsAllowed: boolean;
  nowMs: number;
  startedAtMs: number;
  /** Why the world is not ticking, in words for a person. Null when it is ready. */
  problem: string | null;
  tick: number;
  /** When the last tick of this run ended, and when a game server last sent a command in it. */
  lastTickAtMs: number | null;
  lastCommandAtMs: number | null;
  /** On the game's clock, since when it has ended no tick, once that is over 2 s. Silence is no `problem`. */
  gameSilentSinceMs: number | null;
  commandsWaiting: number;
  unsavedPlayers: number;
  retryQueue: {
    backend: "redis" | "pglite";
    /** Whether it can be reached and written to. */
    up: boolean;
    depth: number;
    limit: number;
    jobs: { playerId: string; state: string; addedAtMs: number }[];
  };
  /** Until the first recount of this run ends: null, or the one that found an imbalance which still stood when the last run ended. */
  ledgerCheck: LedgerCheck | null;
  databaseBytes: number;
  diskFreeBytes: number;
  /** Null while there is too little history to tell. */
  diskForecast: DiskForecast | null;
}

export interface DiskForecast {
  /** How much of the world's running the growth was measured over: at most its last day. */
  measuredMs: number;
  /** After what pruning frees, so it may be negative. */
  bytesPerDay: number;
  /** Until the disk is full at that rate. Null if the database isn't growing. */
  leftMs: number | null;
  /** Until the log is first pruned, which ends most of the growth. 0 from then on. */
  logFillsForMs: number;
  /** Whether the ledger has yet to be pruned, which slows the growth again. */
  ledgerFills: boolean;
}

export interface LedgerCheck {
  atMs: number;
  tick: number;
  /** Units that are stored without the ledger's say, plus units that it says are there and are not. */
  imbalance: number;
  /** The first few items that are off: positive if duplicated, negative if lost. */
  surpluses: { itemId: string; quantity: number }[];
}
