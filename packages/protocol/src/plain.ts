// The part of the protocol that loads no zod. It is all that the client may import at run time.
export * from "./http.ts";
export * from "./items.ts";
export * from "./limits.ts";
export * from "./positions.ts";
