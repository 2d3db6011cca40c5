// Parcels that only one of their two ends knows.
import type { Answers } from "@sexton/reader";
import { askEvery, askOne } from "./ask.ts";
import { forEachRow, mapInBatches } from "./batches.ts";
import { judge } from "./judge.ts";
import type { Author, FencedWorld, ParcelFinding } from "./report.ts";
import { type Characters, keyOf } from "./standings.ts";
import { send } from "./steps.ts";
import type { FleetWorld } from "./world.ts";

export type ParcelRow = Answers["hops"]["parcels"]["rows"][number];

export const PARCELS_AT_ONCE = 50;

const otherEnd = ({ direction, fromWorld, toWorld }: ParcelRow) => (direction === "sent" ? toWorld : fromWorld);

/** Of those whose other end is among `worlds`. One that is on its way may be among them. */
export async function findUnmatchedParcels(worlds: readonly FleetWorld[]): Promise<ParcelRow[]> {
  const unmatched = new Map<string, ParcelRow>();
  await askEvery(worlds, ({ reader }) =>
    forEachRow(
      (cursor) => reader.hops.parcels({ cursor }),
      (row) => unmatched.delete(row.parcelId) || unmatched.set(row.parcelId, row),
    ),
  );
  return [...unmatched.values()].filter((row) => worlds.some(({ id }) => id === otherEnd(row)));
}

/** Asks the other end again, and says what became of each that it still doesn't know. */
export async function confirmParcels(
  worlds: readonly FleetWorld[],
  unmatched: readonly ParcelRow[],
  fences: readonly FencedWorld[],
  characters: Characters,
): Promise<ParcelFinding[]> {
  const worldIds = worlds.map(({ id }) => id);
  const kindOf = (row: ParcelRow): ParcelFinding["kind"] => {
    if (row.direction === "received") return "forgotten_by_source";
    if (fences.every(({ worldId }) => worldId !== row.toWorld)) return "not_arrived";
    // If the character has gone on since, it may have taken the items along, and must not get them again.
    const standings = characters.get(keyOf(row))?.standings;
    return standings && judge(standings, worldIds).hop > row.hop ? "forgotten_by_destination" : "not_arrived";
  };
  const findings = await mapInBatches(unmatched, PARCELS_AT_ONCE, async (row) => {
    const { parcelId, playerId, fromWorld, toWorld, items } = row;
    const known = await askOne(worlds, otherEnd(row), ({ reader }) => reader.hops.parcel({ parcelId }));
    return known ? [] : [{ kind: kindOf(row), parcelId, playerId, fromWorld, toWorld, items }];
  });
  return findings.flat();
}

/** Hands a parcel from the end that keeps it to the end that doesn't. */
export async function matchParcel(
  worlds: readonly FleetWorld[],
  { kind, parcelId, fromWorld, toWorld }: Pick<ParcelFinding, "kind" | "parcelId" | "fromWorld" | "toWorld">,
  author: Author,
): Promise<{ ok: true } | { ok: false; message: string }> {
  const [keeper, other] = kind === "forgotten_by_source" ? [toWorld, fromWorld] : [fromWorld, toWorld];
  const kept = await askOne(worlds, keeper, ({ reader }) => reader.hops.parcel({ parcelId }));
  if (!kept) return { ok: false, message: `${keeper} no longer keeps it` };
  const type = kind === "not_arrived" ? "staff.receiveParcel" : "staff.learnParcel";
  return send(worlds, other, { type, parcel: kept.parcel, ...author });
}
