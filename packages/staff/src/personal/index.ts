export * from "../erasures.ts";
export * from "./apply-erasures.ts";
export * from "./export.ts";
