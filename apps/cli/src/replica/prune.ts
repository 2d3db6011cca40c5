// Litestream prunes within a life. This removes the lives before it.
import type { Bucket } from "./bucket.ts";
import { changePointer, copiesIn, type Life, type Pointer, readPointer } from "./pointer.ts";

/** Each is a whole copy, so a machine that keeps restarting would otherwise fill the bucket. */
const MOST_COPIES = 10;
const HOUR_MS = 60 * 60 * 1000;

/** The lives that hold nothing, or that a newer copy made needless more than `keepHours` ago. Never the newest copy. */
export function needlessLives(pointer: Pointer, keepHours: number, nowMs: number): string[] {
  const copies = copiesIn(pointer);
  const reachesBack = copies.findIndex(({ fromMs }) => fromMs <= nowMs - keepHours * HOUR_MS);
  const needed = reachesBack < 0 ? copies : copies.slice(0, reachesBack + 1);
  // The oldest stays, so that a run of restarts can't shorten how far back a restore can go.
  const kept = [...needed.slice(0, MOST_COPIES - 1), ...needed.slice(-1)].map(({ lifeId }) => lifeId);
  const [, ...older] = pointer.lives;
  return older.map(({ id }) => id).filter((id) => !kept.includes(id));
}

export async function pruneLives(bucket: Bucket, ownLifeId: string, keepHours: number): Promise<undefined> {
  const { pointer } = (await readPointer(bucket)) ?? {};
  if (pointer?.lives[0].id !== ownLifeId) return;
  for (const lifeId of needlessLives(pointer, keepHours, Date.now())) {
    // Emptied before it is forgotten, so that a pruning that is cut short is finished by the next.
    await changeOlder(bucket, (lives) =>
      lives.map((life) => (life.id === lifeId ? { ...life, copy: undefined } : life)),
    );
    for (let keys = await bucket.list(`${lifeId}/`); keys.length > 0; keys = await bucket.list(`${lifeId}/`))
      for (const key of keys) await bucket.delete(key);
    await changeOlder(bucket, (lives) => lives.filter(({ id }) => id !== lifeId));
  }
}

function changeOlder(bucket: Bucket, change: (lives: Life[]) => Life[]): Promise<boolean> {
  return changePointer(bucket, (pointer) => {
    if (!pointer) return undefined;
    const [head, ...older] = pointer.lives;
    return { ...pointer, lives: [head, ...change(older)] };
  });
}
