// Which folder may write a replica, and how it passes to another.
import { setTimeout as sleep } from "node:timers/promises";
import { refuseSuperseded, supersededError } from "@sexton/db/replica";
import { UserError } from "@sexton/protocol";
import { printable } from "../terminal/text.ts";
import type { Bucket } from "./bucket.ts";
import { type Claim, describePosition, type Folder, lockClaim, Mismatch, readClaim, writeClaim } from "./folder.ts";
import {
  changePointer,
  copiesIn,
  describeContent,
  type Life,
  newLife,
  type Pointer,
  readPointer,
  requireConditionalPuts,
} from "./pointer.ts";

/** How often a running life says so in the pointer. */
export const REPORT_EVERY_MS = 3000;
/** One that has missed three reports is taken for dead. If it was only frozen, it finds out as it wakes. */
const SILENT_AFTER_MS = 10_000;
/** A supervisor that is shut out holds the lock each time that it asks again. */
const WAIT_FOR_CLAIM_MS = 3000;

export type Standing =
  | { kind: "owner" }
  /** It wrote this replica once, and the replica has gone on without it. */
  | { kind: "superseded"; why: string }
  /** It never wrote this replica, as after a restore from a backup. */
  | { kind: "stranger"; why: string };

export function standingOf(folder: Folder, claim: Claim | undefined, url: string, pointer?: Pointer): Standing {
  if (!pointer) return { kind: "owner" };
  const [head] = pointer.lives;
  const beganHead = claim?.lifeIds.includes(head.id);
  // A console's folder may gain a world.
  if (!(beganHead && pointer.world === null)) requireSameWorld(folder, url, pointer);
  if (copiesIn(pointer).length === 0) return { kind: "owner" };

  if (beganHead) {
    const reached = head.copy?.position ?? 0;
    if (folder.position >= reached || (folder.world && !pointer.world)) return { kind: "owner" };
    const [here, there] = [folder.position, reached].map((position) => describePosition(!!folder.world, position));
    return { kind: "superseded", why: `It has gone back to ${here}, and ${url} has reached ${there}.` };
  }
  const owner = `${url} belongs to another folder, last seen on ${describeSighting(head)}.`;
  if (claim?.url === url) return { kind: "superseded", why: owner };
  return { kind: "stranger", why: `${owner} To replace it with ${folder.dataDir}, run \`sexton replica take-over\`.` };
}

function requireSameWorld({ dataDir, world }: Folder, url: string, pointer: Pointer): void {
  if (world?.worldId !== pointer.world?.worldId) {
    throw new Mismatch(
      `${url} is the replica of ${describeContent(pointer.world)}, and ${dataDir} holds ${describeContent(world)}. Give each folder its own --url.`,
    );
  }
  if (world?.createdAtMs !== pointer.world?.createdAtMs && copiesIn(pointer).length > 0) {
    throw new Mismatch(
      `${dataDir} holds a world that was started afresh, not the one of the same id in ${url}. Bring that one back into an empty folder with \`sexton replica restore\`, or give this one its own --url.`,
    );
  }
}

export const describeSighting = ({ host, seenAtMs }: Life) =>
  `${printable(host)} at ${new Date(seenAtMs).toISOString()}`;

/** Puts `life` at the head of the pointer if the folder is the owner. Gives its standing, and the pointer as it was. */
export async function beginLife(
  bucket: Bucket,
  folder: Folder,
  life: Life,
): Promise<{ standing: Standing; before?: Pointer }> {
  const [{ url }, { dataDir, world }] = [bucket, folder];
  let found: { standing: Standing; before?: Pointer } = { standing: { kind: "owner" } };
  await changePointer(bucket, (before) => {
    const claim = readClaim(dataDir);
    found = { standing: standingOf(folder, claim, url, before), before };
    const lives = before?.lives ?? [];
    if (found.standing.kind !== "owner" || lives[0]?.id === life.id) return undefined;
    const stillHeld = claim?.lifeIds.filter((id) => id === lives[0]?.id) ?? [];
    writeClaim(dataDir, { url: claim?.url, lifeIds: [life.id, ...stillHeld] });
    return { format: 1, world: identityOf(world), lives: [life, ...lives] };
  });
  if (found.standing.kind === "owner") writeClaim(dataDir, { url, lifeIds: [life.id] });
  return found;
}

const identityOf = (world: Folder["world"]): Pointer["world"] =>
  world ? { worldId: world.worldId, createdAtMs: world.createdAtMs } : null;

const stillWritten = (url: string, head: Life) =>
  new UserError(
    `${url} is still being written, from ${describeSighting(head)}. Stop that machine first, or add --force, which makes its worker stop.`,
  );

/** Unless forced, waits until the writer has stopped or fallen silent, and refuses at a sign of life. */
export async function readPointerToTake(bucket: Bucket, force = false): Promise<Pointer | undefined> {
  const first = await readPointer(bucket);
  if (force || !first?.pointer.lives[0].running) return first?.pointer;
  for (let silentMs = first.ageMs; silentMs < SILENT_AFTER_MS; silentMs += 1000) {
    await sleep(1000);
    const now = await readPointer(bucket);
    if (now?.etag === first.etag) continue;
    if (now?.pointer.lives[0].running) throw stillWritten(bucket.url, now.pointer.lives[0]);
    return now?.pointer;
  }
  return first.pointer;
}

/** Makes `dataDir` the owner. Unless forced, only if nobody has written since the pointer was `seen`. */
export async function takeOver(bucket: Bucket, dataDir: string, seen: Pointer, force = false): Promise<void> {
  await requireConditionalPuts(bucket);
  const [life, { url }] = [newLife(false), bucket];
  await changePointer(bucket, (pointer = seen) => {
    const [head] = pointer.lives;
    if (head.id === life.id) return undefined;
    if (!force && (head.id !== seen.lives[0].id || head.seenAtMs !== seen.lives[0].seenAtMs))
      throw stillWritten(url, head);
    writeClaim(dataDir, { lifeIds: [life.id] });
    return { ...pointer, lives: [life, ...pointer.lives] };
  });
  writeClaim(dataDir, { url, lifeIds: [life.id] });
}

/** Gives a folder that never wrote this replica the right to, as after a restore from a backup. */
export async function adoptReplica(bucket: Bucket, folder: Folder, force = false): Promise<void> {
  const { dataDir } = folder;
  refuseSuperseded(dataDir);
  const pointer = await readPointerToTake(bucket, force);
  if (!pointer) throw new UserError(`There is no replica at ${bucket.url}. \`sexton replica run\` will begin one.`);
  requireSameWorld(folder, bucket.url, pointer);
  const lock = lockClaim(dataDir, WAIT_FOR_CLAIM_MS);
  try {
    // It may not have been told yet. Its numbers and its hops are behind, and only a restore deals with those.
    const standing = standingOf(folder, readClaim(dataDir), bucket.url, pointer);
    if (standing.kind === "superseded") throw supersededError(dataDir, standing.why);
    await takeOver(bucket, dataDir, pointer, force);
  } finally {
    lock.release();
  }
}
