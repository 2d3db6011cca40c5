import { closeSync, existsSync, openSync, writeFileSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import {
  closingAfter,
  connect,
  type Db,
  dataFiles,
  explainingProblems,
  makeDataFolder,
  migrate,
  readFolderWorldId,
  refuseUnfinishedRestore,
  removeDatabase,
} from "@sexton/sqlite";
import { markKeysRestored } from "./keys/keys.ts";
import { claimOldRecords, hasUnclaimedRecords } from "./old-records.ts";
import { sessions, verifications } from "./schema.ts";
import { deleteSecret } from "./secrets.ts";
import { pauseRestoredEndpoints } from "./webhooks/endpoints.ts";

/** Opens a folder's staff file in this release's format, making it if there is none. */
export function createStaffDb(dataDir: string): Db {
  const file = dataFiles(dataDir).staff;
  refuseUnfinishedRestore(dataDir);
  return explainingProblems(file, () => {
    makeDataFolder(dataDir);
    // It holds sessions and password hashes, so only its owner may read it. SQLite gives the WAL the same mode.
    if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
    const db = connect(file);
    try {
      migrate(db, "staff");
      const worldId = hasUnclaimedRecords(db) ? readFolderWorldId(dataDir) : undefined;
      if (worldId !== undefined) claimOldRecords(db, worldId);
      return db;
    } catch (error) {
      db.$client.close();
      throw error;
    }
  });
}

/** Opens a staff file that `createStaffDb` has already brought up to date. */
export function openStaffDb(dataDir: string): Db {
  const file = dataFiles(dataDir).staff;
  if (!existsSync(file)) throw new UserError(`${file} is missing. Start the console with \`sexton console\`.`);
  return explainingProblems(file, () => connect(file));
}

/** Makes `copy`, a single private file that holds the staff file as of one commit. */
export function copyStaffFile(file: string, copy: string): void {
  removeDatabase(copy);
  writeFileSync(copy, "", { mode: 0o600 });
  closingAfter(connect(file, { readonly: true }), ({ $client }) => $client.prepare("vacuum into ?").run(copy));
}

/** Readies a staff file that came out of a backup. */
export function adoptRestoredStaff(file: string): void {
  closingAfter(connect(file), (db) => {
    migrate(db, "staff");
    // The cookie's name follows from its key, and must differ from that of the original, which may still be running.
    deleteSecret(db, "cookie_key");
    db.delete(sessions).run();
    // A sign-in link may have been used since the backup.
    db.delete(verifications).run();
    markKeysRestored(db);
    pauseRestoredEndpoints(db);
  });
}
