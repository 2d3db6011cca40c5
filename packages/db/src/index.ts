export { type AuditRow, readAudit } from "./audit/world-audit.ts";
export type { ConversionProgress } from "./conversion/build.ts";
export { readingConvertedCopy } from "./conversion/folder.ts";
export * from "./history/backup.ts";
export * from "./history/checkpoints.ts";
export * from "./history/prune.ts";
export { readingAtLength } from "./history/scratch.ts";
export * from "./history/timings.ts";
export {
  type AnsweredCommand,
  bytesToFindAnswered,
  findAnswered,
  type LoggedTick,
  readLoggedTick,
} from "./log/commands.ts";
export { readEvents, type StoredEvent } from "./log/events.ts";
export { findIds } from "./log/ids.ts";
export { isFormat1 } from "./migrations/index.ts";
export type { Difference } from "./replay/differences.ts";
export * from "./replay/past-player.ts";
export * from "./replay/replay.ts";
export type { PhaseTimes, TickMinute, TickPhase, TickTiming } from "./schema/index.ts";
export type { Balance } from "./verify/balances.ts";
export * from "./verify/recount.ts";
export * from "./verify/recount-position.ts";
export * from "./verify/world.ts";
export * from "./world/census.ts";
export * from "./world/commit.ts";
export { countEntriesToRecall } from "./world/containers.ts";
export { readDeath, readOpenLocks } from "./world/deaths.ts";
export { readGravestone } from "./world/gravestones.ts";
export * from "./world/holdings.ts";
export * from "./world/meta.ts";
export * from "./world/open.ts";
export * from "./world/reads.ts";
export * from "./world/records.ts";
export { readSavedHoldings } from "./world/saved-holdings.ts";
export { readPile, readStacks } from "./world/stacks.ts";
