export * from "./export.ts";
export * from "./former-names.ts";
export * from "./masking.ts";
