export type { Interruption } from "./between-ticks.ts";
export * from "./deaths.ts";
export { readInterruptions } from "./interruptions.ts";
export * from "./last-minute.ts";
export * from "./series.ts";
export * from "./slowest.ts";
export type { SlowTick } from "./spans.ts";
export type { Stretch } from "./stretch.ts";
