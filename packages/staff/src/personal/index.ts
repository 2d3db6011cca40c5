export { knownErasures } from "../erasures.ts";
export { applyErasures, eraseNotes } from "./apply-erasures.ts";
export * from "./export.ts";
export * from "./orders.ts";
