// `replica.json`, at the top of a replica, which says who may write and what there is to restore.
//
// Each run of Litestream is a *life*, and writes under a prefix of its own, so no writer can touch another's files
// however late it wakes. The pointer lists the lives, and only ever changes by a conditional PUT.
import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { UserError } from "@sexton/protocol";
import { z } from "zod";
import type { Bucket } from "./bucket.ts";

const KEY = "replica.json";
export const TEST_KEY = "conditional-put-test";
const MOST_TRIES = 10;

export const FILES = ["world", "staff"] as const;
export type FileName = (typeof FILES)[number];

const copySchema = z.object({
  files: z.array(z.enum(FILES)).min(1),
  /** The earliest time that it can be restored to. */
  fromMs: z.number(),
  /** It holds all that was committed by this time and this `Folder.position`, and usually a little more. */
  toMs: z.number(),
  position: z.number(),
});

const lifeSchema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  host: z.string(),
  seenAtMs: z.number(),
  /** Stays true if its writer is killed. */
  running: z.boolean(),
  /** Left out until the first upload of every file is whole. */
  copy: copySchema.optional(),
});

const pointerSchema = z.object({
  format: z.literal(1),
  /** Null for a staff file alone. */
  world: z.object({ worldId: z.string(), createdAtMs: z.number() }).nullable(),
  /** Newest first. The first is the only one that may be written. */
  lives: z.tuple([lifeSchema], lifeSchema),
});

export type Copy = z.output<typeof copySchema>;
export type Life = z.output<typeof lifeSchema>;
export type Pointer = z.output<typeof pointerSchema>;

export function newLife(running: boolean): Life {
  const now = new Date();
  const id = `${now.toISOString().replace(/[-:]|\.\d+/g, "")}-${randomBytes(4).toString("hex")}`;
  return { id, host: hostname(), seenAtMs: now.getTime(), running };
}

/** The lives that can be restored, newest first. */
export function copiesIn(pointer: Pointer | undefined): (Copy & { lifeId: string })[] {
  return (pointer?.lives ?? []).flatMap(({ id, copy }) => (copy ? [{ ...copy, lifeId: id }] : []));
}

export const describeContent = (world: { worldId: string } | null | undefined) =>
  world ? `the world "${world.worldId}"` : "a staff file alone";

export interface StoredPointer {
  pointer: Pointer;
  etag: string;
  ageMs: number;
}

export async function readPointer(bucket: Bucket): Promise<StoredPointer | undefined> {
  const stored = await bucket.get(KEY);
  if (!stored) return undefined;
  try {
    return { pointer: pointerSchema.parse(JSON.parse(stored.text)), etag: stored.etag, ageMs: stored.ageMs };
  } catch {
    throw new UserError(`${bucket.url}/${KEY} is damaged, or was written by a newer Sexton.`);
  }
}

/**
 * Stores what `change` makes of the pointer, and asks it again if another writer came between. Says whether anything was
 * stored: `change` declines by giving nothing.
 */
export async function changePointer(
  bucket: Bucket,
  change: (pointer: Pointer | undefined) => Pointer | undefined,
): Promise<boolean> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const stored = await readPointer(bucket);
    const changed = change(stored?.pointer);
    if (!changed) return false;
    if (await bucket.putIf(KEY, `${JSON.stringify(changed, null, 2)}\n`, stored?.etag)) return true;
  }
  throw new UserError(`${bucket.url}/${KEY} can't be written: ${MOST_TRIES} conditional PUTs in a row were refused.`);
}

/** Some stores accept a condition and ignore it, which would let two writers both take the replica. */
export async function requireConditionalPuts(bucket: Bucket): Promise<void> {
  await bucket.putIf(TEST_KEY, "", undefined);
  if ((await bucket.putIf(TEST_KEY, "", undefined)) || (await bucket.putIf(TEST_KEY, "", '"another-version"')))
    throw new UserError(`The store of ${bucket.url} ignores conditional PUTs, so it can't keep two writers apart.`);
}
