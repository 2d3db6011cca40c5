import { ERASED_NAME } from "../players/names.ts";
import type { Journal } from "../world/world.ts";
import type { HopArchive } from "./recall.ts";
import { type Character, ENDING_KINDS, type HopRecord, type ParcelRecord } from "./records.ts";

/** Stands in for a sandbox's database. A sandbox is never restored, so it has no fence. */
export class HopsInMemory implements HopArchive {
  readonly #worldId: string;
  readonly #byPlayer = new Map<string, HopRecord[]>();
  readonly #parcels = new Map<string, ParcelRecord>();

  constructor(worldId: string) {
    this.#worldId = worldId;
  }

  head() {
    return { worldId: this.#worldId, fence: null };
  }

  lastRecords(playerId: string): HopRecord[] {
    return [...new Map(this.#recordsOf(playerId).map((record) => [record.home, record])).values()];
  }

  recordsAt({ playerId, home }: Character, hop: number): HopRecord[] {
    return this.#recordsOf(playerId).filter((record) => record.home === home && record.hop === hop);
  }

  lastEnding({ playerId, home }: Character): number | undefined {
    return this.#recordsOf(playerId).findLast((one) => one.home === home && ENDING_KINDS.includes(one.kind))?.hop;
  }

  parcel(parcelId: string): ParcelRecord | undefined {
    return this.#parcels.get(parcelId);
  }

  save({ erased, hops, parcels }: Journal): void {
    for (const playerId of erased) for (const record of this.#recordsOf(playerId)) record.name &&= ERASED_NAME;
    for (const record of hops) this.#byPlayer.set(record.playerId, [...this.#recordsOf(record.playerId), record]);
    for (const parcel of parcels) this.#parcels.set(parcel.parcelId, parcel);
  }

  #recordsOf(playerId: string): HopRecord[] {
    return this.#byPlayer.get(playerId) ?? [];
  }
}
