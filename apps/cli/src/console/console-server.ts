// The console's process, which `startConsole` forks.
import { UserError } from "@sexton/protocol";
import { type ServerReport, serve } from "./serve.ts";

const report = (message: ServerReport, then?: () => void) => process.send?.(message, undefined, {}, then);

// The channel closes when the parent asks for a stop, and also when it is killed, so this never outlives it.
process.once("disconnect", () => process.exit(0));
process.once("SIGTERM", () => process.exit(0));
// Ctrl-C reaches the whole process group, and the parent decides in what order things stop.
process.on("SIGINT", () => {});

try {
  report({ type: "listening", ...(await serve(JSON.parse(process.argv[2] ?? ""))) });
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  report({ type: "refused", message: error.message }, () => process.exit(1));
}
