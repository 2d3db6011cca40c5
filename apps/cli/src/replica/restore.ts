// Brings a folder back from its replica: download, verify, take over, and only then let it start.
import { rmSync } from "node:fs";
import { markSuperseded, Restore, refuseSuperseded } from "@sexton/db/replica";
import { UserError } from "@sexton/protocol";
import { explainingProblems } from "@sexton/sqlite";
import { counted, printable } from "../terminal/text.ts";
import type { Bucket } from "./bucket.ts";
import { claimFile, describePosition, Mismatch, readClaim, readFolder, readStaffPosition } from "./folder.ts";
import { download } from "./litestream.ts";
import { readPointerToTake, standingOf, takeOver } from "./ownership.ts";
import { copiesIn, describeContent, type Pointer, readPointer, TEST_KEY } from "./pointer.ts";

const PROBLEMS_LISTED = 10;

export interface RestoreOptions {
  dataDir: string;
  bucket: Bucket;
  program: string;
  /** The world that the replica must hold. */
  worldId?: string;
  atMs?: number;
  /** Leaves the replica with its writer. */
  copy?: boolean;
  /** Takes it even from one that is running. */
  force?: boolean;
  onProgress(doing: string): void;
}

export type Restored = { world?: { worldId: string; tick: number } };

/** Undefined only if the bucket answers that there is no replica yet. The folder is then left as it was. */
export async function restoreReplica(options: RestoreOptions): Promise<Restored | undefined> {
  const { dataDir, bucket, worldId, atMs } = options;
  const pointer = options.copy ? (await readPointer(bucket))?.pointer : await readPointerToTake(bucket, options.force);
  if (!pointer) return await requireNothingThere(bucket);
  if (worldId !== undefined && pointer.world?.worldId !== worldId)
    throw new UserError(`${bucket.url} is the replica of ${describeContent(pointer.world)}, not of "${worldId}".`);
  if (copiesIn(pointer).length === 0) return undefined;
  const copy = copyAt(pointer, bucket.url, atMs);

  const restore = explainingProblems(dataDir, () => new Restore(dataDir));
  try {
    // From a restore that was cut short after it took over.
    rmSync(claimFile(dataDir), { force: true });
    const problems = await fetchAndVerify(restore, copy, options);
    if (problems.length > 0) throw refusal(problems, pointer, options);
    if (!options.copy) await takeOver(bucket, dataDir, pointer, options.force);
    return { world: explainingProblems(dataDir, () => restore.finish(Date.now())) };
  } finally {
    restore.close();
  }
}

/** Files without a pointer may be a replica that has lost it, and a new world must not start in its place. */
async function requireNothingThere(bucket: Bucket): Promise<undefined> {
  const found = (await bucket.list("")).find((key) => key !== TEST_KEY && key !== "");
  if (found === undefined) return;
  throw new UserError(`${bucket.url} has no replica.json, but is not empty: it has ${printable(found)}. Check --url.`);
}

type FoundCopy = ReturnType<typeof copiesIn>[number];

function copyAt(pointer: Pointer, url: string, atMs = Number.POSITIVE_INFINITY): FoundCopy {
  const copy = copiesIn(pointer).find(({ fromMs }) => fromMs <= atMs);
  if (!copy) throw new UserError(`${url} holds nothing as early as that. It begins at ${beginningOf(pointer)}.`);
  return copy;
}

const beginningOf = (pointer: Pointer) =>
  new Date(Math.min(...copiesIn(pointer).map(({ fromMs }) => fromMs))).toISOString();

async function fetchAndVerify(restore: Restore, copy: FoundCopy, options: RestoreOptions): Promise<string[]> {
  const { dataDir, bucket, program, atMs, onProgress } = options;
  for (const file of copy.files) {
    onProgress(`Downloading the ${file} file`);
    const problem = await download({ program, bucket, lifeId: copy.lifeId }, file, restore.drafts[file], atMs);
    if (problem) return [`Litestream could not put the ${file} file together: ${problem}`];
  }
  try {
    const { tick, problems } = restore.verify(onProgress);
    if (problems.length > 0) return problems;
    // Without its last files, a replica is whole but for being too old.
    const position = tick ?? readStaffPosition(dataDir);
    if (atMs !== undefined || position >= copy.position) return [];
    const [found, reached] = [position, copy.position].map((each) => describePosition(tick !== undefined, each));
    return [`It ends at ${found}, but had reached ${reached}`];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [error.message];
  }
}

function refusal(problems: string[], pointer: Pointer, { bucket, dataDir }: RestoreOptions): UserError {
  return new UserError(
    [
      `The replica at ${bucket.url} is refused, with ${counted(problems.length, "problem")}:`,
      ...problems.slice(0, PROBLEMS_LISTED).map((problem) => `  ${printable(problem)}`),
      `Nothing can start in ${dataDir} until a restore passes. If the replica is damaged, try an earlier time with --at (it begins at ${beginningOf(pointer)}), or \`sexton backup restore\`.`,
    ].join("\n"),
  );
}

/** For a folder that has its data. It may start without S3, so a failure to ask is only given as a warning. */
export async function checkStillOwner(bucket: Bucket, dataDir: string): Promise<string | undefined> {
  let warning: string | undefined;
  try {
    const [stored, folder] = [await readPointer(bucket), readFolder(dataDir)];
    const standing = folder && standingOf(folder, readClaim(dataDir), bucket.url, stored?.pointer);
    if (standing?.kind === "superseded") markSuperseded(dataDir, standing.why);
    if (standing?.kind === "stranger") warning = standing.why;
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof Mismatch) throw error;
    warning = error.message;
  }
  refuseSuperseded(dataDir);
  return warning;
}
