// What a data folder holds, and its note of the lives that it began.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lockDataFolder, readWorldStamp, type WorldStamp, type WriterLock } from "@sexton/db/replica";
import { UserError } from "@sexton/protocol";
import {
  closingAfter,
  connect,
  dataFiles,
  explainingProblems,
  hasUnfinishedRestore,
  makeDataFolder,
  migrationsApplied,
  renameDurably,
} from "@sexton/sqlite";
import { readLastStaffAuditId } from "@sexton/staff";
import { z } from "zod";
import { grouped } from "../terminal/text.ts";
import { FILES, type FileName } from "./pointer.ts";

export interface Folder {
  dataDir: string;
  files: FileName[];
  world?: WorldStamp;
  /** How far it has come: its world's tick, or without a world, its last audit row. It never falls. */
  position: number;
}

export const describePosition = (isOfWorld: boolean, position: number) =>
  `${isOfWorld ? "tick" : "audit row"} ${grouped(position)}`;

export function readStaffPosition(dataDir: string): number {
  const file = dataFiles(dataDir).staff;
  return explainingProblems(file, () =>
    closingAfter(connect(file, { readonly: true }), (db) => (migrationsApplied(db) ? readLastStaffAuditId(db) : 0)),
  );
}

export function filesIn(dataDir: string): FileName[] {
  return hasUnfinishedRestore(dataDir) ? [] : FILES.filter((file) => existsSync(dataFiles(dataDir)[file]));
}

/** Changes when the file is deleted, or another is put in its place. */
export const inodeOf = (dataDir: string, file: FileName) =>
  statSync(dataFiles(dataDir)[file], { throwIfNoEntry: false })?.ino;

/** Undefined while it has nothing that can be replicated. With `worldId`, it must hold that world. */
export function readFolder(dataDir: string, worldId?: string): Folder | undefined {
  const files = filesIn(dataDir);
  if (!files.includes("world"))
    return files.length > 0 && worldId === undefined
      ? { dataDir, files, position: readStaffPosition(dataDir) }
      : undefined;
  const world = readWorldStamp(dataDir);
  if (world && world.worldId !== (worldId ?? world.worldId))
    throw new Mismatch(`${dataDir} holds the world "${world.worldId}", not "${worldId}".`);
  return world && { dataDir, files, world, position: world.tick };
}

/** The folder, the replica and `--world` don't belong together, which no waiting will mend. */
export class Mismatch extends UserError {}

const claimSchema = z.object({
  /** The replica that it has owned. */
  url: z.string().optional(),
  /** Written before the pointer is, so it has the life that was asked for as well as the one before. */
  lifeIds: z.array(z.string()),
});

export type Claim = z.output<typeof claimSchema>;

export const claimFile = (dataDir: string) => join(dataFiles(dataDir).replica, "claim.json");

export function readClaim(dataDir: string): Claim | undefined {
  const file = claimFile(dataDir);
  if (!existsSync(file)) return undefined;
  const text = explainingProblems(file, () => readFileSync(file, "utf8"));
  try {
    return claimSchema.parse(JSON.parse(text));
  } catch {
    throw new UserError(
      `${file} is damaged. If this folder is the one in use, delete that file and run \`sexton replica take-over\`.`,
    );
  }
}

export function writeClaim(dataDir: string, claim: Claim): void {
  const file = claimFile(dataDir);
  explainingProblems(file, () => {
    makeDataFolder(dataFiles(dataDir).replica);
    writeFileSync(`${file}.new`, `${JSON.stringify(claim)}\n`, { flush: true });
    renameDurably(`${file}.new`, file);
  });
}

/** Held by whatever changes the claim, and for as long as a life runs. */
export function lockClaim(dataDir: string, waitMs = 0): WriterLock {
  return lockDataFolder(dataFiles(dataDir).replica, `Another \`sexton replica\` is running on ${dataDir}.`, waitMs);
}
