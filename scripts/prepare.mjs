// npm runs this before it packs Sexton or installs it from git, which need a build. It also runs it after installing a
// checkout's own dependencies, which doesn't: `npm start` and `npm test` build what they need.
import { join } from "node:path";
import { ALL_PARTS, ensureBuilt } from "./steps/parts.mjs";
import { ROOT } from "./steps/processes.mjs";

const { npm_command: command = "", npm_config_global: isGlobal, INIT_CWD: startedIn = ROOT } = process.env;
const startedInCheckout = join(startedIn, "/").startsWith(ROOT);
const installsOwnDependencies = ["ci", "install", "update"].includes(command) && startedInCheckout && !isGlobal;

if (!installsOwnDependencies) await ensureBuilt(ALL_PARTS);
