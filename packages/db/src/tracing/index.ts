// Transactions, and where their units went.
export * from "./crossings.ts";
export type { End, Flow } from "./findings.ts";
export * from "./places.ts";
export * from "./trace.ts";
export * from "./transactions.ts";
export * from "./unit.ts";
