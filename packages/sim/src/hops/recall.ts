import type { Input } from "../commands/validate.ts";
import { addressOf } from "./address.ts";
import type { Character, HopRecord, ParcelRecord, RecalledHops } from "./records.ts";

export interface HopArchive {
  head(): Pick<RecalledHops, "worldId" | "fence">;
  /** The last record of each character with this id. Its cargo may be left out. */
  lastRecords(playerId: string): HopRecord[];
  /** Oldest first. Only a `left` and a `retired` need their cargo. */
  recordsAt(character: Character, hop: number): HopRecord[];
  /** The hop of the last record with which the character stopped living here. */
  lastEnding(character: Character): number | undefined;
  parcel(parcelId: string): ParcelRecord | undefined;
}

const ABOUT_HOPS: ReadonlySet<Input["type"]> = new Set([
  "player.transferOut",
  "player.transferIn",
  "staff.finishHop",
  "staff.retireCopy",
  "staff.reviveCopy",
  "staff.learnHop",
  "staff.voidHop",
  "staff.takeBackHop",
  "staff.sendParcel",
  "staff.receiveParcel",
  "staff.learnParcel",
  "staff.liftFence",
] as const);

/** Undefined for a tick with no command about hops. */
export function recallHops(inputs: readonly Input[], archive: HopArchive): RecalledHops | undefined {
  const commands = inputs.filter(({ type }) => ABOUT_HOPS.has(type));
  if (commands.length === 0) return undefined;
  const lastByPlayer = new Map<string, HopRecord[]>();
  const byHop = new Map<string, HopRecord[]>();
  const parcels = new Map<string, ParcelRecord | undefined>();
  const keyOf = ({ playerId, home }: Character, hop: number) => JSON.stringify([playerId, home, hop]);
  const needHop = (character: Character, hop: number) => {
    if (!byHop.has(keyOf(character, hop))) byHop.set(keyOf(character, hop), archive.recordsAt(character, hop));
  };

  for (const command of commands) {
    const named = addressOf(command) ?? command;
    if (!("playerId" in named)) continue;
    const last = lastByPlayer.get(named.playerId) ?? archive.lastRecords(named.playerId);
    lastByPlayer.set(named.playerId, last);
    if ("home" in named && !("parcelId" in named)) needHop(named, named.hop);
    if (command.type === "staff.reviveCopy") needHop(command, archive.lastEnding(command) ?? 0);
    if ("parcelId" in named && !parcels.has(named.parcelId))
      parcels.set(named.parcelId, archive.parcel(named.parcelId));
    if (command.type === "staff.takeBackHop") needHop(command, command.hop + 1);
    if (command.type === "player.transferOut")
      for (const record of last) if (record.kind === "left") needHop(record, record.hop);
  }

  // A character's last record is also the last of its hop.
  const others = [...lastByPlayer.values()].flat().filter((record) => !byHop.has(keyOf(record, record.hop)));
  return {
    ...archive.head(),
    records: [...[...byHop.values()].flat(), ...others].sort((one, other) => one.hop - other.hop),
    parcels: [...parcels.values()].filter((parcel) => parcel !== undefined),
  };
}
