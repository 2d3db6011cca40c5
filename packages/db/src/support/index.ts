// What support reads. Nothing here writes, and nothing scans or counts a table that grows.
export { readContainer } from "../world/containers.ts";
export * from "./death-list.ts";
export * from "./death-report.ts";
export type { Step, Upcoming } from "./death-timeline.ts";
export type { DropOutcome } from "./drop-outcomes.ts";
export * from "./item-history.ts";
export * from "./player-list.ts";
export type { PlayerRef } from "./player-refs.ts";
export * from "./player-report.ts";
export * from "./search.ts";
export type { ShownFate } from "./shown-fate.ts";
export { listItemActions, type StaffAction } from "./staff-actions.ts";
export * from "./tick-health.ts";
