export * from "./gravestones.ts";
export * from "./layers.ts";
export * from "./locks.ts";
export { readPlayerName } from "./names.ts";
export * from "./nodes.ts";
export * from "./piles.ts";
export * from "./tick-time.ts";
