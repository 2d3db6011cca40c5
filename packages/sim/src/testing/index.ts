// A kit for tests: a tiny catalog, and a sandbox with shorthands. It depends on no test runner.
export * from "./test-world.ts";
export * from "./tiny-catalog.ts";
