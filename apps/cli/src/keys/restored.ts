import { openWorldReader } from "@sexton/db";
import { namesOfRestoredKeys } from "@sexton/db/keys";
import { stateOfKey } from "@sexton/protocol";
import { closingAfter } from "@sexton/sqlite";
import { isForWorkers, listKeys } from "@sexton/staff/keys";
import { hasStaffFile, inStaffFile } from "./places.ts";

/** For the end of any restore. */
export function warnOfRestoredKeys(dataDir: string, hasWorld: boolean): void {
  const recorded = hasStaffFile(dataDir) ? inStaffFile(dataDir, listKeys) : [];
  const restored = recorded.filter((key) => stateOfKey(key) === "restored");
  const working = new Set([
    ...(hasWorld ? closingAfter(openWorldReader(dataDir), namesOfRestoredKeys) : []),
    ...restored.filter(isForWorkers).map(({ name }) => name),
  ]);
  const refused = restored.filter((key) => !isForWorkers(key)).map(({ name }) => name);
  if (working.size > 0) console.log(`These servers' keys still work: ${[...working].join(", ")}.`);
  if (refused.length > 0) console.log(`These tools' keys are refused until confirmed: ${refused.join(", ")}.`);
  if (working.size + refused.length > 0)
    console.log("Any may have been revoked since this copy was made. Run `sexton key revoke` or `confirm` for each.");
}
