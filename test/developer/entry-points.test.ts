import { resolve } from "node:path";
import { build } from "esbuild";
import { API } from "typescript/sync";
import { expect, onTestFinished, test } from "vitest";
import released from "./released-exports.json" with { type: "json" };

const SOURCES = { client: resolve("packages/client/src/index.ts"), sim: resolve("packages/public/src/sim.ts") };

/** Values and types alike. */
function namesExportedBy(file: string): string[] {
  const compiler = new API({ cwd: process.cwd() });
  onTestFinished(() => compiler.close());
  const program = compiler.createProgram([file], { allowImportingTsExtensions: true, noEmit: true });
  const { checker } = program.getProject();
  return checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).map(({ name }) => name);
}

test.each(["client", "sim"])("sexton/%s keeps every name that it was released with", async (entry) => {
  const { values, types } = released[entry];
  const built = await import(resolve(`dist/${entry}.js`));
  expect(values.filter((name) => built[name] === undefined)).toEqual([]);
  const declared = namesExportedBy(SOURCES[entry]);
  expect([...values, ...types].filter((name) => !declared.includes(name))).toEqual([]);
});

test("the built client loads two small packages, and neither zod nor Hono", async () => {
  const { metafile, outputFiles } = await build({
    entryPoints: ["dist/client.js"],
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
    write: false,
    metafile: true,
  });
  const loaded = Object.values(metafile.inputs).flatMap(({ imports }) => imports.filter(({ external }) => external));
  const packages = new Set(loaded.map(({ path }) => path).filter((path) => !path.startsWith("node:")));
  expect([...packages].sort()).toEqual(["eventsource-parser", "uuid"]);
  // The build copies zod into dist, where it is no import of a package.
  expect(outputFiles[0].text).not.toMatch(/ZodError/);
});
