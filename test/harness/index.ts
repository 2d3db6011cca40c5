export * from "./command.ts";
export * from "./engine.ts";
export * from "./fleet.ts";
export * from "./waiting.ts";
export * from "./worker.ts";
