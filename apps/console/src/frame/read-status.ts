import type { Member } from "@sexton/db/staff";
import type { WorldFile } from "../server/world";

/** Who is signed in, and how far the world has got. */
export function readStatus({ id, name, email, role }: Member, worldFile: WorldFile) {
  const meta = worldFile.find()?.meta;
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
