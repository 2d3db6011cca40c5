export * from "./item-search.ts";
export * from "./loadout.ts";
export * from "./simulate.ts";
export * from "./spots.ts";
