import type { WorldReader } from "@sexton/reader";
import type { Member } from "@sexton/staff";
import { procedure, relay, router } from "../server/trpc";

/** Who is signed in, and how far the world has got. */
export async function readStatus({ id, name, email, role }: Member, reader: WorldReader) {
  // A world that can't be read must not take the frame down with it. Each page's own query says what is wrong.
  const world = await reader.world.status().catch(() => null);
  return {
    member: { id, name, email, role },
    // By the server's clock, since the browser's may be wrong.
    world: world && { ...world, tickAgeMs: Math.max(0, Date.now() - world.timeMs) },
  };
}

export const worldRouter = router({
  status: procedure("read").query(({ ctx }) => readStatus(ctx.member, ctx.reader)),
  map: relay("read", (reader) => reader.world.map),
});
