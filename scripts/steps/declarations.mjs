import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { fail, fromRoot, packageProgram, succeeds } from "./processes.mjs";

const TYPES = fromRoot("dist/types");

/** Writes the types of `sexton/client` and `sexton/sim` to dist/types/NAME/src. */
export function buildDeclarations() {
  rmSync(TYPES, { recursive: true, force: true });
  if (!succeeds(packageProgram("typescript", "tsc", "-p", "scripts/tsconfig.declarations.json"))) {
    fail("The client's and the simulation's types did not build.");
  }
  for (const file of readdirSync(TYPES, { recursive: true, encoding: "utf8" })) {
    if (!file.endsWith(".d.ts")) continue;
    const path = fromRoot("dist/types", file);
    writeFileSync(path, withPortableImports(readFileSync(path, "utf8"), file.replaceAll(sep, "/")));
  }
}

/**
 * An installed package has neither workspaces nor `.ts` files, so imports of either become relative `.js` ones.
 * @param {string} source
 * @param {string} file Its path under dist/types.
 */
function withPortableImports(source, file) {
  const toTypesRoot = posix.relative(posix.dirname(file), ".");
  return source
    .replaceAll(
      /"@sexton\/(\w+)(?:\/(\w+))?"/g,
      (_, name, entry = "index") => `"${toTypesRoot}/${name}/src/${entry}.js"`,
    )
    .replaceAll(/"(\.\.?\/[^"]*)\.ts"/g, '"$1.js"');
}
