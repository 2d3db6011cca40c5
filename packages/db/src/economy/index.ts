export * from "./flows.ts";
export * from "./fold.ts";
export * from "./item-counts.ts";
export { HOUR_MS, type Mark } from "./parts.ts";
export * from "./read.ts";
export { type Progress, readProgress } from "./stored.ts";
