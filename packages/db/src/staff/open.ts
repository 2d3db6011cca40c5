import { closeSync, existsSync, openSync } from "node:fs";
import { connect, type Db } from "../connection/connect.ts";
import { migrate } from "../connection/migrate.ts";
import { explainingProblems } from "../connection/problems.ts";
import { dataFiles, makeDataFolder } from "../files.ts";
import { UserError } from "../user-error.ts";

/** Opens a folder's staff file in this release's format, making it if there is none. */
export function createStaffDb(dataDir: string): Db {
  const file = dataFiles(dataDir).staff;
  return explainingProblems(file, () => {
    makeDataFolder(dataDir);
    // It holds sessions and password hashes, so only its owner may read it. SQLite gives the WAL the same mode.
    if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
    const db = connect(file);
    try {
      migrate(db, "staff");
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
