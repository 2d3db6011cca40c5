export * from "./tick-time.ts";
