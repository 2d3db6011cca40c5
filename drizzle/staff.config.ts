import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "sqlite",
  schema: "./packages/staff/src/**/*schema.ts",
  out: "./drizzle/staff",
  casing: "snake_case",
});
