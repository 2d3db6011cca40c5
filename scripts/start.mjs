// `npm start`: installs and builds what is missing, then runs `sexton start` on a demo world.
import { pathToFileURL } from "node:url";
import { ensureDependencies } from "./steps/dependencies.mjs";
import { startArguments, stopWhenOrphaned } from "./steps/launch.mjs";
import { CONSOLE, ensureBuilt, SERVER } from "./steps/parts.mjs";

stopWhenOrphaned();
ensureDependencies();
await ensureBuilt([SERVER, CONSOLE]);

// This process becomes the command, so signals and the exit code need no relaying.
const [script = "", ...args] = startArguments(...process.argv.slice(2));
process.argv = [process.execPath, script, ...args];
await import(pathToFileURL(script).href);
