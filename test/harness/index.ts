export * from "./command.ts";
export * from "./waiting.ts";
export * from "./worker.ts";
