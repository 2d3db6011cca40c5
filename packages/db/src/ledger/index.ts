export type { EntryFilter } from "./filter.ts";
export * from "./read.ts";
