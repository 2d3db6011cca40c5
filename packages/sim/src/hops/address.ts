// What a command's transfer or parcel says of itself, for those who must know before it is opened.
import type { ParcelAddress, Route } from "./records.ts";
import { PARCEL, peek, TRANSFER } from "./seal.ts";

/** Undefined if it has neither, or one that is too damaged to tell. */
export function addressOf(holder: object): Route | ParcelAddress | undefined {
  if ("parcel" in holder && typeof holder.parcel === "string") return peek(PARCEL, holder.parcel);
  const head = "transfer" in holder && typeof holder.transfer === "string" && peek(TRANSFER, holder.transfer);
  if (!head) return undefined;
  const { name: _name, ...route } = head;
  return route;
}

/** A command or a result for the audit log, which is permanent: a transfer may be megabytes, and holds a name. */
export function withoutSealed<Holder extends object>(holder: Holder): Holder {
  const field = ["transfer", "parcel"].find((name) => name in holder);
  return field === undefined ? holder : { ...holder, [field]: addressOf(holder) ?? "damaged" };
}
