export * from "./audit.ts";
export * from "./deaths.ts";
export * from "./ground.ts";
export * from "./ledger.ts";
export * from "./log.ts";
export * from "./players.ts";
export * from "./timings.ts";
export * from "./world.ts";
