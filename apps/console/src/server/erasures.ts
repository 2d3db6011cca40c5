import type { Answers } from "@sexton/reader";
import { applyErasures } from "@sexton/staff/personal";
import type { Services } from "./services";

type Erasure = Answers["personal"]["erasures"][number];

/** The last of each world's erasures that the staff file has been told of. */
const lastTold = new WeakMap<Services["staffDb"], Map<string, Erasure>>();

async function readAfter({ personal }: Services["reader"], last?: Erasure): Promise<Erasure[]> {
  if (!last) return personal.erasures({ afterId: 0 });
  const [first, ...added] = await personal.erasures({ afterId: last.id - 1 });
  // A restored world gives its ids out again.
  const goesOn = first?.playerId === last.playerId && first.timeMs === last.timeMs;
  return goesOn ? added : personal.erasures({ afterId: 0 });
}

/** Brings the staff file up to the world's erasures, however they were sent. Call it before showing any of that file. */
export async function followErasures({ worldId, reader, staffDb }: Services): Promise<void> {
  const told = lastTold.get(staffDb) ?? new Map<string, Erasure>();
  lastTold.set(staffDb, told);
  // Accounts must work before there is a world, and while it can't be read. The world's own pages say what is wrong.
  const added = await readAfter(reader, told.get(worldId)).catch(() => []);
  applyErasures(staffDb, worldId, added);
  const last = added.at(-1);
  if (last) told.set(worldId, last);
}
