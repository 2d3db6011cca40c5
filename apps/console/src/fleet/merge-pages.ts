// One list from the same list in many worlds.
import { askWorlds, type FleetWorld } from "@sexton/fleet";
import type { Page } from "@sexton/protocol";

export interface WorldList<Row> {
  /** Must give at least `limit` rows unless it is at its end. */
  read(world: FleetWorld, cursor: string | undefined): Promise<Page<Row>>;
  /** The cursor that its world takes for the rows after this one. */
  cursorAfter(row: Row): number;
  /** Whether `row` goes before `other`, which is another world's. */
  precedes(row: Row, other: Row): boolean;
  limit: number;
}

/** Its cursor holds each world's own, so no row is skipped or repeated however the worlds' clocks differ. */
export async function mergePages<Row>(worlds: readonly FleetWorld[], cursor: string | undefined, list: WorldList<Row>) {
  const cursors = new URLSearchParams(cursor);
  const { answers, missing } = await askWorlds(worlds, (world) => list.read(world, cursors.get(world.id) ?? undefined));
  const unread = answers.map(({ worldId, answer }) => answer.rows.map((row) => ({ ...row, worldId })));
  const rows: (Row & { worldId: string })[] = [];
  while (rows.length < list.limit) {
    let next: typeof rows = [];
    for (const other of unread) if (other[0] && (!next[0] || list.precedes(other[0], next[0]))) next = other;
    const row = next.shift();
    if (!row) break;
    rows.push(row);
    cursors.set(row.worldId, String(list.cursorAfter(row)));
  }
  const hasMore = unread.some(({ length }) => length > 0) || answers.some(({ answer }) => answer.nextCursor !== null);
  return { rows, nextCursor: hasMore ? cursors.toString() : null, missing };
}
