import type { Game } from "./game.ts";
import type { Build } from "./released.ts";
import type { BenchWorld } from "./worlds.ts";

/** What each part is given. The functions do their slow work once, and only if a part asks. */
export interface Bench {
  redisUrl: string;
  /** One for each workload that is to be measured. */
  games: Game[];
  manifests?: string;
  /** This checkout, and then the released commit if it can be had. */
  builds(): Build[];
  /** The caller's own copy of a full world with 5 million ledger entries behind it. */
  oldWorld(): BenchWorld;
}
