import { UserError } from "@sexton/db";
import type { Member } from "@sexton/db/staff";
import type { WorldFile } from "../server/world";

/** A damaged world file must not take the frame down with it. Each page's own query says what is wrong. */
function findMeta(worldFile: WorldFile) {
  try {
    return worldFile.find()?.meta;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Who is signed in, and how far the world has got. */
export function readStatus({ id, name, email, role }: Member, worldFile: WorldFile) {
  const meta = findMeta(worldFile);
  return {
    member: { id, name, email, role },
    world: meta
      ? {
          worldId: meta.worldId,
          demo: meta.demo,
          tick: meta.tick,
          timeMs: meta.timeMs,
          /** By the server's clock, since the browser's may be wrong. */
          tickAgeMs: Math.max(0, Date.now() - meta.timeMs),
        }
      : null,
  };
}
