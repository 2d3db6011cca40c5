// `npm test`: installs and builds what is missing, then runs Vitest and Playwright.
// Arguments go to Vitest, and leave Playwright out: `npm test -- retry-queue`.
import { ensureDependencies } from "./steps/dependencies.mjs";
import { ALL_PARTS, ensureBuilt } from "./steps/parts.mjs";
import { fail, packageProgram, succeeds } from "./steps/processes.mjs";
import { ensureTestTools } from "./steps/test-tools.mjs";

const vitestArguments = process.argv.slice(2);

ensureDependencies();
const { chromium, skipped } = await ensureTestTools();
const skippedList = skipped.map((line) => `  - ${line}`).join("\n");
if (skipped.length > 0 && ["true", "1"].includes(process.env.CI ?? "")) {
  fail(`In CI no suite may be skipped.\n${skippedList}`);
}
await ensureBuilt(ALL_PARTS);

const failed = [];
if (!succeeds(packageProgram("vitest", "vitest", "run", ...vitestArguments))) failed.push("Vitest");
if (chromium && vitestArguments.length === 0) {
  const env = { ...process.env, SEXTON_CHROMIUM: chromium };
  if (!succeeds(packageProgram("@playwright/test", "playwright", "test"), { env })) failed.push("Playwright");
}

if (skipped.length > 0) console.log(`\nSome suites were skipped.\n${skippedList}`);
if (failed.length > 0) fail(`${failed.join(" and ")} failed.`);
