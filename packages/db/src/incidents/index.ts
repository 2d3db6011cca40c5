export * from "./held-before.ts";
export * from "./restores.ts";
export * from "./window.ts";
