// Every question that staff ask of a world.

import type { inferRouterInputs, inferRouterOutputs } from "@trpc/server";
import { auditRouter } from "./audit.ts";
import { catalogRouter } from "./catalog.ts";
import { economyRouter } from "./economy.ts";
import { hopsRouter } from "./hops.ts";
import { labRouter } from "./lab.ts";
import { ledgerRouter } from "./ledger/router.ts";
import { liveRouter } from "./live/router.ts";
import { opsRouter } from "./ops.ts";
import { personalRouter } from "./personal.ts";
import { router } from "./question.ts";
import { restoresRouter } from "./restores.ts";
import { supportRouter } from "./support/router.ts";
import { worldRouter } from "./world.ts";
import type { WorldFile } from "./world-file.ts";

export type { PhaseTimes, TickPhase } from "@sexton/db";
export type { CharacterState, Fence, HopRow, ParcelRow, UnitHolder } from "@sexton/db/hops";
export type { Attempt, Outcome } from "@sexton/db/incidents";
export type { Bucket, Interruption, Series, SlowTick, Stretch, TickSummary } from "@sexton/db/ops";
export type {
  Activity,
  DeathSummary,
  DropOutcome,
  FateLine,
  PlayerRef,
  PlayerSummary,
  ShownFate,
  StaffAction,
  Step,
  TickHealth,
  Upcoming,
  Verdict,
} from "@sexton/db/support";
export type { NamedItem } from "./items.ts";
export { labSetupSchema } from "./lab.ts";
export type { NamedPlace } from "./ledger/views.ts";
export type { Place } from "./live/views.ts";
export { writePlayerExport } from "./player-export.ts";
export { WorldFile } from "./world-file.ts";

export const readerRouter = router({
  audit: auditRouter,
  economy: economyRouter,
  hops: hopsRouter,
  ops: opsRouter,
  personal: personalRouter,
  restores: restoresRouter,
  world: worldRouter,
  catalog: catalogRouter,
  live: liveRouter,
  support: supportRouter,
  lab: labRouter,
  ledger: ledgerRouter,
});

export type WorldReader = ReturnType<typeof readerRouter.createCaller>;
/** What each question takes, such as `Questions["live"]["locks"]`. */
export type Questions = inferRouterInputs<typeof readerRouter>;
export type Answers = inferRouterOutputs<typeof readerRouter>;

/** A reader in this process. */
export function createReader(worldFile: WorldFile): WorldReader {
  return readerRouter.createCaller({ worldFile });
}
export { traceStartSchema } from "./ledger/trace.ts";
