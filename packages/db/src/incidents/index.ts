export * from "./restores.ts";
export * from "./window.ts";
