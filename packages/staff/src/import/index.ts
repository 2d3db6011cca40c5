// Merges one world's staff file into a console's. Each record is known again by an id that it keeps, so a second import
// brings only what the first didn't, and a request's commands have the same ids from either file.
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "@sexton/protocol";
import {
  closingAfter,
  connect,
  type Db,
  dataFiles,
  explainingProblems,
  migrate,
  migrationsPending,
  readFolderWorldId,
  refuseUnfinishedRestore,
  writeTogether,
} from "@sexton/sqlite";
import { isNotNull } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import { importKeys } from "../keys/import.ts";
import { type ChangedBy, hasAdmin } from "../members.ts";
import { claimOldRecords, refuseUnclaimedRecords } from "../old-records.ts";
import { copyStaffFile, createStaffDb } from "../open.ts";
import { staffAudit } from "../schema.ts";
import { verifyStaffFile } from "../verify.ts";
import { type ImportedAccounts, importAccounts } from "./accounts.ts";
import { importHistory } from "./history.ts";
import { importRequests } from "./requests.ts";

export type { Clash } from "./accounts.ts";

const PROBLEMS_LISTED = 5;

export interface ImportOptions extends ChangedBy {
  /** Needed only if the file is no longer beside its world, and doesn't name it. */
  worldId?: string;
  /** Gives the world to each account here that has the same email and role there. */
  extend?: boolean;
}

export interface ImportReport extends Omit<ImportedAccounts, "names"> {
  worldId: string;
  added: Record<"accounts" | "requests" | "incidents" | "notes" | "auditRows", number>;
  /** Requests from an earlier import that have moved on in the world's file since. */
  updatedRequests: number;
  /** The names of the keys that came with it, and work. */
  keys: string[];
  /** Whether anyone can manage accounts in the console. */
  hasAdmin: boolean;
}

/** All or nothing, beside a running console or not. `fromDir` is only read. */
export function importStaff(fromDir: string, dataDir: string, options: ImportOptions): ImportReport {
  const [from, into] = [dataFiles(fromDir).staff, dataFiles(dataDir).staff];
  refuseUnfinishedRestore(fromDir);
  if (!existsSync(from))
    throw new UserError(`There is no ${from}. Name the data folder of a world whose console has run.`);
  if (existsSync(into) && realpathSync(into) === realpathSync(from))
    throw new UserError(`${from} is the console's own file. Name the console's folder with --data.`);

  return withUpToDateCopy(from, (source) => {
    const worldId = worldOf(source, fromDir, options.worldId);
    claimOldRecords(source, worldId);
    return closingAfter(createStaffDb(dataDir), (db) =>
      explainingProblems(into, () => writeTogether(db, () => merge(source, db, worldId, options))),
    );
  });
}

function withUpToDateCopy<T>(file: string, use: (copy: Db) => T): T {
  const scratch = mkdtempSync(join(tmpdir(), "sexton-staff-"));
  const copy = dataFiles(scratch).staff;
  try {
    const { problems } = explainingProblems(file, () => {
      // Refuses a newer release's file, under its own name.
      closingAfter(connect(file, { readonly: true }), (db) => migrationsPending(db, "staff"));
      copyStaffFile(file, copy);
      return verifyStaffFile(copy);
    });
    if (problems.length > 0) {
      const listed = problems.slice(0, PROBLEMS_LISTED).join("\n  ");
      throw new UserError(`${file} fails \`sexton verify\`, so nothing was imported:\n  ${listed}`);
    }
    return closingAfter(connect(copy), (db) => {
      migrate(db, "staff");
      return use(db);
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function worldOf(source: Db, fromDir: string, given?: string): string {
  const named = source
    .selectDistinct({ worldId: staffAudit.worldId })
    .from(staffAudit)
    .where(isNotNull(staffAudit.worldId))
    .all()
    .map(({ worldId }) => worldId);
  const [own, ...others] = new Set([readFolderWorldId(fromDir), ...named].flatMap((id) => id ?? []));
  if (others.length > 0)
    throw new UserError(`${fromDir} is not one world's: it has records of ${[own, ...others].join(", ")}.`);
  if (own && given && own !== given) throw new UserError(`${fromDir} is of the world ${own}, not ${given}.`);
  const worldId = own ?? given;
  if (!worldId)
    throw new UserError(`${fromDir} has no world that can be read. Say whose staff file it is with --world.`);
  return worldId;
}

function merge(source: Db, db: Db, worldId: string, { actor, reason, extend = false }: ImportOptions): ImportReport {
  refuseUnclaimedRecords(db);
  const { names, ...accounts } = importAccounts(source, db, worldId, { actor, reason }, extend);
  const keys = importKeys(source, db, worldId, names, { actor, reason });
  const { numbers, updated: updatedRequests, ...requests } = importRequests(source, db, names);
  const history = importHistory(source, db, worldId, numbers);
  const added = { accounts: accounts.members.length, ...requests, ...history };
  if (updatedRequests > 0 || Object.values(added).some(Boolean)) {
    const details = { ...added, updatedRequests, clashes: accounts.clashes.length };
    appendStaffAudit(db, { action: "records.import", worldId, actor, reason, details });
  }
  return { worldId, added, updatedRequests, keys, hasAdmin: hasAdmin(db), ...accounts };
}
