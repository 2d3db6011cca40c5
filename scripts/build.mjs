// Builds the `sexton` command and its threads into dist/.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const threads = readdirSync("apps/worker/src", { recursive: true }).filter((file) => file.endsWith(".thread.ts"));

await build({
  entryPoints: ["apps/cli/src/sexton.ts", ...threads.map((file) => join("apps/worker/src", file))],
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20",
  external: Object.keys(dependencies),
});
