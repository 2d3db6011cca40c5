// `npm run build`: everything, or with --server only what runs without the console.
import { parseArgs } from "node:util";
import { ensureDependencies } from "./steps/dependencies.mjs";
import { ALL_PARTS, build, SERVER } from "./steps/parts.mjs";

const { values } = parseArgs({ options: { server: { type: "boolean" } } });

// --server is the quick build between edits, when everything is already installed.
if (!values.server) ensureDependencies();
await build(values.server ? [SERVER] : ALL_PARTS);
