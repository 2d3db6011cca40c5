// `npm run fleet`: installs and builds what is missing, then runs three demo worlds under one console.
import { buildAndBecome } from "./steps/launch.mjs";
import { fromRoot } from "./steps/processes.mjs";

await buildAndBecome([fromRoot("dist/sexton.js"), "fleet", "demo", ...process.argv.slice(2)]);
