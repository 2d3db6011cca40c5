export { storageProblem, writeTogether } from "@sexton/sqlite";
export * from "./audit.ts";
export * from "./field-error.ts";
export * from "./members.ts";
export * from "./open.ts";
export * from "./roles.ts";
export * from "./setup.ts";
export * from "./verify.ts";
