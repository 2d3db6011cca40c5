export * from "./catalog/catalog.ts";
export * from "./catalog/rules.ts";
export * from "./catalog/zones.ts";
export * from "./commands/results.ts";
export * from "./commands/schemas.ts";
export * from "./world/position.ts";
export * from "./world/records.ts";
