export * from "./loadout.ts";
export * from "./simulate.ts";
export * from "./spots.ts";
