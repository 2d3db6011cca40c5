import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "sqlite",
  schema: "./packages/db/src/staff/**/*schema.ts",
  out: "./drizzle/staff",
  casing: "snake_case",
});
