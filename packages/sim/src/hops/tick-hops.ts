// What a tick knows of hops: what was recalled for it, and what it has recorded since.
import { ERASED_NAME } from "../players/names.ts";
import { assert } from "../world/assert.ts";
import { groupBy } from "../world/order.ts";
import type { Player } from "../world/records.ts";
import type { Character, HopKind, HopRecord, ParcelRecord, RecalledHops } from "./records.ts";

export class TickHops {
  readonly worldId: string;
  fence: string | null;
  readonly parcels: Map<string, ParcelRecord>;
  readonly #byPlayer: Map<string, HopRecord[]>;

  /** Takes copies, so that the input stays as it was for the command log. */
  constructor({ worldId, fence, records, parcels }: RecalledHops) {
    this.worldId = worldId;
    this.fence = fence;
    this.parcels = new Map(parcels.map((parcel) => [parcel.parcelId, parcel]));
    this.#byPlayer = groupBy(
      records.map((record) => ({ ...record })),
      ({ playerId }) => playerId,
    );
  }

  last({ playerId, home }: Character, among?: readonly HopKind[]): HopRecord | undefined {
    return this.#byPlayer.get(playerId)?.findLast((one) => one.home === home && (among?.includes(one.kind) ?? true));
  }

  /** 0 for a character of whose hops this world knows nothing. */
  highest(character: Character): number {
    return this.last(character)?.hop ?? 0;
  }

  find({ playerId, home }: Character, hop: number, kind: HopKind): HopRecord | undefined {
    return this.#byPlayer.get(playerId)?.find((one) => one.home === home && one.hop === hop && one.kind === kind);
  }

  /** One who has never left is this world's. */
  homeOf({ travel }: Player): string {
    return travel?.home ?? this.worldId;
  }

  add(record: HopRecord): void {
    assert(record.hop >= this.highest(record), "a character's hop number never falls");
    this.#byPlayer.set(record.playerId, [...(this.#byPlayer.get(record.playerId) ?? []), record]);
  }

  eraseName(playerId: string): void {
    for (const record of this.#byPlayer.get(playerId) ?? []) record.name &&= ERASED_NAME;
  }
}
