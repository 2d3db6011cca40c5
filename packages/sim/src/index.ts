export {
  type AuditAction,
  type AuditEntry,
  PERSIST_ACTIONS,
  type PersistAction,
  SYSTEM_ACTIONS,
} from "./audit/audit.ts";
export * from "./catalog/catalog.ts";
export * from "./catalog/rules.ts";
export * from "./catalog/zones.ts";
export * from "./commands/admit.ts";
export * from "./commands/results.ts";
export * from "./commands/schemas.ts";
export { applyToFates, STANDING_FATES, withFate } from "./death/fates.ts";
export { hasOpenLock, isLiveDeath } from "./death/live-deaths.ts";
export * from "./events/schemas.ts";
export { groundEntityId, groundSerial } from "./ground/ids.ts";
export { isVisibleTo, pileAt, protectedFor } from "./ground/piles.ts";
export * from "./lab/index.ts";
export * from "./ledger/entry.ts";
export { applyToHoldings, emptyHoldings, parcelsIn } from "./ledger/holdings.ts";
export { countStacks, countUnits, totalItems } from "./ledger/parcels.ts";
export * from "./manifests/index.ts";
export { roomFor } from "./players/inventory.ts";
export { TEST_PLAYER_PREFIX } from "./players/live-players.ts";
export { cleanName } from "./players/names.ts";
export * from "./sandbox.ts";
export { planReclaim } from "./staff/reclaim.ts";
export * from "./staff/restore-plan.ts";
export * from "./step.ts";
export { BrokenInvariant } from "./world/assert.ts";
export { compareIds } from "./world/order.ts";
export * from "./world/position.ts";
export * from "./world/random.ts";
export { type Archive, type Recalled, recallFor } from "./world/recall.ts";
export * from "./world/records.ts";
export * from "./world/snapshot.ts";
export * from "./world/state.ts";
export * from "./world/views.ts";
export type { Changes, Journal, World } from "./world/world.ts";
