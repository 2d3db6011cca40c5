import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Vitest would leave one core idle, which is half of a small machine. Most files spend their time waiting for ticks.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "unit",
          include: ["{apps,packages}/*/src/**/*.test.ts", "{grafana,scripts}/**/*.test.ts"],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      // These start the built `sexton` command, so they need `npm run build` first.
      {
        test: {
          name: "system",
          include: ["test/**/*.test.ts"],
          setupFiles: ["test/harness/vitest-setup.ts"],
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
    ],
  },
});
