import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fromRoot, ROOT, readJson } from "./processes.mjs";

/** Every thread loads these, and as hundreds of small files they are most of the time that it takes to start. */
const BUNDLED = ["drizzle-orm", "zod"];

/**
 * How esbuild makes dist/. It is flat, so that any part can name a thread or a forked process as `./NAME.js`.
 * @param {import("esbuild").Plugin[]} plugins
 * @returns {import("esbuild").BuildOptions}
 */
export function bundleOptions(...plugins) {
  const threads = readdirSync(fromRoot("apps/worker/src"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".thread.ts"))
    .map((file) => ({ in: join("apps/worker/src", file), out: basename(file, ".ts") }));
  return {
    absWorkingDir: ROOT,
    entryPoints: [
      { in: "apps/cli/src/sexton.ts", out: "sexton" },
      { in: "apps/cli/src/console/console-server.ts", out: "console-server" },
      { in: "packages/client/src/index.ts", out: "client" },
      { in: "packages/public/src/sim.ts", out: "sim" },
      ...threads,
    ],
    outdir: "dist",
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    target: "node20",
    external: Object.keys(readJson(fromRoot("package.json")).dependencies).filter((name) => !BUNDLED.includes(name)),
    metafile: true,
    plugins: [removeOldChunks, ...plugins],
  };
}

/**
 * Chunks are named by their contents, so each build would otherwise leave its own behind.
 * @type {import("esbuild").Plugin}
 */
const removeOldChunks = {
  name: "remove-old-chunks",
  setup(build) {
    build.onEnd(({ metafile, errors }) => {
      if (!metafile || errors.length > 0) return;
      for (const file of readdirSync(fromRoot("dist"))) {
        if (file.endsWith(".js") && !(`dist/${file}` in metafile.outputs)) rmSync(fromRoot("dist", file));
      }
    });
  },
};
