import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Undefined leaves it to Playwright, which looks for a browser that it has installed itself. */
function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = CHROMIUM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.SEXTON_CHROMIUM || onPath.find(existsSync);
}

// `next dev` compiles each page when it is first asked for.
const patience = process.env.SEXTON_CONSOLE_DEV ? 3 : 1;

export default defineConfig({
  testDir: "test/e2e",
  testMatch: "*.spec.ts",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 240_000 * patience,
  expect: { timeout: 30_000 * patience },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000 * patience,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
});
