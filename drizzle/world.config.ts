import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "sqlite",
  schema: "packages/db/src/schema/index.ts",
  out: "drizzle/world-2",
  casing: "snake_case",
});
