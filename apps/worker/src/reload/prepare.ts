import { createHash } from "node:crypto";
import { openWorldReader, readCatalog } from "@sexton/db";
import { loadManifests } from "@sexton/manifests/folder";
import { type ManifestsReload, UserError } from "@sexton/protocol";
import { carryRetiredItems } from "@sexton/sim";
import { closingAfter } from "@sexton/sqlite";
import type { WorkerSettings } from "../settings.ts";
import { compareCatalogs } from "./compare.ts";

export type ReloadFolders = Pick<WorkerSettings, "dataDir" | "manifestsDir">;

export interface PreparedReload extends Omit<ManifestsReload, "tick"> {
  /** Absent if the world already runs on exactly these manifests. As text, it crosses threads quickest. */
  catalogJson?: string;
}

export type Preparation = PreparedReload | { problem: string };

/** Reads and checks the folder, and compares it with what the world runs on. Changes nothing. */
export function prepareReload({ dataDir, manifestsDir }: ReloadFolders): Preparation {
  const before = closingAfter(openWorldReader(dataDir), (db) => readCatalog(db));
  try {
    const { catalog, warnings } = loadManifests(manifestsDir);
    const [beforeJson, afterJson] = [JSON.stringify(before), JSON.stringify(carryRetiredItems(catalog, before))];
    return {
      digest: createHash("sha256").update(beforeJson).update(afterJson).digest("hex"),
      // As it will be stored, so that a field which is undefined isn't taken for a change.
      changes: compareCatalogs(before, JSON.parse(afterJson)),
      warnings,
      ...(afterJson !== beforeJson && { catalogJson: afterJson }),
    };
  } catch (error) {
    if (error instanceof UserError) return { problem: error.message };
    throw error;
  }
}
