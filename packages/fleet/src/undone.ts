// What going back undid besides hops. Nothing can mend it, so it is listed for staff.
import { askEvery, askOne } from "./ask.ts";
import { allRows, batchesOf, forEachRow, IDS_AT_ONCE, mapInBatches } from "./batches.ts";
import type { Character, CopyDifference, DuplicateInstance, ItemDifference, Units } from "./report.ts";
import { keyOf } from "./standings.ts";
import type { Survey } from "./survey.ts";
import type { FleetWorld } from "./world.ts";

const COPIES_AT_ONCE = 20;
const RECORDS_AT_ONCE = 1000;

interface Copy extends Character {
  worldId: string;
  copyHop: number;
  /** The highest hop when it was found to be stale. */
  hop: number;
  retiredAtMs: number | null;
  held?: Units[];
}

/** Of stale copies that still live, and of those retired since `sinceMs`. One that doesn't differ is left out. */
export async function listDifferences(worlds: readonly FleetWorld[], survey: Survey, sinceMs: number) {
  const retired = await askEvery(worlds, async ({ id: worldId, reader }) => {
    const rows = await allRows(
      (cursor) => reader.hops.retired({ cursor }),
      ({ timeMs }) => timeMs >= sinceMs,
    );
    return rows.map((row): Copy => ({ ...row, worldId, retiredAtMs: row.timeMs }));
  });
  const living = survey.faulty.flatMap(({ playerId, home, standings, verdict: { hop } }) =>
    standings
      .filter((standing) => standing.status === "here" && standing.hop < hop)
      .map(({ worldId, hop: copyHop }): Copy => ({ playerId, home, worldId, copyHop, hop, retiredAtMs: null })),
  );
  const copies = [...living, ...retired.flatMap(({ answer }) => answer)];
  const differences = await mapInBatches(copies, COPIES_AT_ONCE, (copy) => compare(worlds, survey, copy));
  return differences.filter(({ items }) => items.length > 0);
}

async function compare(worlds: readonly FleetWorld[], survey: Survey, copy: Copy): Promise<CopyDifference> {
  const { playerId, home, worldId, retiredAtMs } = copy;
  const held = copy.held ?? (await askOne(worlds, worldId, ({ reader }) => reader.restores.holdings({ playerId })));
  const [left] = await findForgottenDepartures(worlds, survey, copy, { above: copy.copyHop, upTo: copy.hop });
  const transfer =
    left &&
    (await askOne(worlds, left.keeper, ({ reader }) => reader.hops.transfer({ playerId, home, hop: left.hop })));
  const items = differenceOf(held, transfer?.items ?? []);
  return { playerId, home, worldId, retiredAtMs, transferHop: transfer?.hop ?? null, items };
}

/** The hops with which a character left `worldId`, as the worlds that it arrived in keep them. Lowest first. */
export async function findForgottenDepartures(
  worlds: readonly FleetWorld[],
  { characters }: Survey,
  { playerId, home, worldId }: Character & { worldId: string },
  { above, upTo = Infinity }: { above: number; upTo?: number },
) {
  const standings = characters.get(keyOf({ playerId, home }))?.standings ?? [];
  const others = worlds.filter(({ id }) => id !== worldId && standings.some((s) => s.worldId === id && s.hop > above));
  const arrivals = await askEvery(others, ({ reader }) =>
    allRows(
      (cursor) => reader.hops.history({ playerId, cursor, limit: RECORDS_AT_ONCE }),
      (row) => row.kind === "arrived" && row.home === home && row.fromWorld === worldId,
    ),
  );
  return arrivals
    .flatMap(({ worldId: keeper, answer }) => answer.map(({ hop }) => ({ keeper, hop })))
    .filter(({ hop }) => hop > above && hop <= upTo)
    .sort((a, b) => a.hop - b.hop);
}

export function differenceOf(copy: readonly Units[], transfer: readonly Units[]): ItemDifference[] {
  const lines = new Map<string, ItemDifference>();
  const count = (side: "inCopy" | "inTransfer", { itemId, instanceId, quantity }: Units) => {
    const key = JSON.stringify([itemId, instanceId]);
    const line = lines.get(key) ?? {
      itemId,
      ...(instanceId !== undefined && { instanceId }),
      inCopy: 0,
      inTransfer: 0,
    };
    line[side] += quantity;
    lines.set(key, line);
  };
  for (const units of copy) count("inCopy", units);
  for (const units of transfer) count("inTransfer", units);
  return [...lines.values()].filter(({ inCopy, inTransfer }) => inCopy !== inTransfer);
}

/** Units that are in two places, in one world or in two. */
export async function listDuplicates(worlds: readonly FleetWorld[]): Promise<DuplicateInstance[]> {
  const [seen, twice] = [new Set<string>(), new Set<string>()];
  await askEvery(worlds, ({ reader }) =>
    forEachRow(
      (cursor) => reader.hops.instances({ cursor }),
      ({ instanceId }) => (seen.has(instanceId) ? twice : seen).add(instanceId),
    ),
  );
  const duplicates: DuplicateInstance[] = [];
  for (const instanceIds of batchesOf([...twice].sort(), IDS_AT_ONCE)) {
    // A unit that hops between two worlds' answers is in both.
    const first = await findTwice(worlds, instanceIds);
    if (first.length > 0)
      duplicates.push(
        ...(await findTwice(
          worlds,
          first.map(({ instanceId }) => instanceId),
        )),
      );
  }
  return duplicates;
}

async function findTwice(worlds: readonly FleetWorld[], instanceIds: string[]): Promise<DuplicateInstance[]> {
  const units = new Map<string, DuplicateInstance>();
  for (const { worldId, answer } of await askEvery(worlds, ({ reader }) => reader.hops.holders({ instanceIds }))) {
    for (const { instanceId, itemId, kind, accountId } of answer) {
      const unit = units.get(instanceId) ?? { instanceId, itemId, places: [] };
      unit.places.push({ worldId, kind, holder: accountId });
      units.set(instanceId, unit);
    }
  }
  return [...units.values()].filter(({ places }) => places.length > 1);
}
