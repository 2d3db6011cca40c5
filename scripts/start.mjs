// `npm start`: installs and builds what is missing, then runs `sexton start` on a demo world.
import { buildAndBecome, startArguments } from "./steps/launch.mjs";

await buildAndBecome(startArguments(...process.argv.slice(2)));
