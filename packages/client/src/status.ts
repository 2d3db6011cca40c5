/** The answer of `GET /v1/status`. All times are the worker's. */
export interface WorkerStatus {
  worldId: string;
  demo: boolean;
  clock: "realtime" | "manual";
  faultsAllowed: boolean;
  nowMs: number;
  startedAtMs: number;
  /** Why the world is not ticking, in words for a person. Null when it is ready. */
  problem: string | null;
  tick: number;
  /** When the last tick of this run ended, and when a game server last sent a command in it. */
  lastTickAtMs: number | null;
  lastCommandAtMs: number | null;
  commandsWaiting: number;
  unsavedPlayers: number;
  retryQueue: {
    backend: "redis" | "pglite";
    up: boolean;
    depth: number;
    limit: number;
    jobs: { playerId: string; state: string; addedAtMs: number }[];
  };
  /** Null until the first recount of this run ends. */
  ledgerCheck: LedgerCheck | null;
  databaseBytes: number;
  diskFreeBytes: number;
}

export interface LedgerCheck {
  atMs: number;
  tick: number;
  /** Units that are stored without the ledger's say, plus units that it says are there and are not. */
  imbalance: number;
  /** The first few items that are off: positive if duplicated, negative if lost. */
  surpluses: { itemId: string; quantity: number }[];
}
