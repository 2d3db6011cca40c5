export * from "./casualties.ts";
export * from "./interruptions.ts";
export * from "./series.ts";
export * from "./slowest.ts";
export { type Stretch, summariseLastMinute } from "./stretch.ts";
