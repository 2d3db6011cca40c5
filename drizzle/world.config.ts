import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "sqlite",
  schema: "packages/db/src/schema/index.ts",
  out: "drizzle/world",
  casing: "snake_case",
});
