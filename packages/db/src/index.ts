export * from "./files.ts";
export * from "./user-error.ts";
