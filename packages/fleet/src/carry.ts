// What staff deliver to an away player follows them as a parcel.
import { randomUUID } from "node:crypto";
import { askWorlds, missingIn } from "./ask.ts";
import { allRows, mapInBatches } from "./batches.ts";
import { judge } from "./judge.ts";
import { findUnmatchedParcels, matchParcel, PARCELS_AT_ONCE } from "./parcels.ts";
import type { Author, CarriedParcels } from "./report.ts";
import { keyOf, readCharacters } from "./standings.ts";
import { send } from "./steps.ts";
import type { FleetWorld } from "./world.ts";

/**
 * Works between the worlds that answer. It leaves out restored ones, which may have forgotten a parcel. One that is
 * cut short between its two ends is kept by its source, where the next run finds it.
 */
export async function carryParcels(worlds: readonly FleetWorld[], author: Author): Promise<CarriedParcels> {
  const { answers, missing } = await askWorlds(worlds, readWaiting, { timeoutMs: Infinity });
  const open = answers.filter(({ answer }) => !answer.isFenced).map(({ answer }) => answer.world);
  const isOpen = (worldId: string) => open.some(({ id }) => id === worldId);
  const deliveries = answers.flatMap(({ worldId, answer }) => answer.rows.map((row) => ({ ...row, worldId })));
  const outcome = { carried: 0, waiting: deliveries.length, missing };
  const count = ({ ok }: { ok: boolean }) => {
    if (!ok) return;
    outcome.carried++;
    outcome.waiting--;
  };

  try {
    const sent = (await findUnmatchedParcels(open)).filter(({ direction }) => direction === "sent");
    outcome.waiting += sent.length;
    await mapInBatches(sent, PARCELS_AT_ONCE, async (parcel) =>
      count(await matchParcel(open, { ...parcel, kind: "not_arrived" }, author)),
    );

    const reached = answers.map(({ answer }) => answer.world);
    const [characters, worldIds] = [await readCharacters(reached, deliveries), worlds.map(({ id }) => id)];
    await mapInBatches(deliveries, PARCELS_AT_ONCE, async ({ playerId, home, worldId }) => {
      const standings = characters.get(keyOf({ playerId, home }))?.standings;
      if (!standings) return;
      const { hop, destinations, fault } = judge(standings, worldIds);
      const [toWorld] = destinations;
      if (fault || toWorld === worldId || !isOpen(worldId) || !isOpen(toWorld)) return;
      const parcelId = randomUUID();
      const packed = await send(open, worldId, {
        type: "staff.sendParcel",
        parcelId,
        playerId,
        toWorld,
        hop,
        ...author,
      });
      if (packed.ok)
        count(await send(open, toWorld, { type: "staff.receiveParcel", parcel: packed.parcel, ...author }));
    });
  } catch (error) {
    missing.push(...missingIn(error));
  }
  return outcome;
}

async function readWaiting(world: FleetWorld) {
  const [{ fence }] = await Promise.all([world.reader.hops.state(), world.worker.status()]);
  const rows = await allRows((cursor) => world.reader.hops.waiting({ cursor }));
  return { world, isFenced: fence !== null, rows };
}
