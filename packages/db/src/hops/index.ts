export { type Fence, markRestored, readFence } from "./fence.ts";
export { findHolders, listHeldUnits, type UnitHolder } from "./held-units.ts";
export {
  type CharacterState,
  findHopByTransaction,
  type HopRow,
  isOfRetiredCopy,
  listCharacters,
  listHops,
  listRetired,
  listWaiting,
  readCharacters,
  readKeptHop,
  readKeptTransfer,
} from "./lists.ts";
export { findParcelByTransaction, listParcels, type ParcelRow, readParcel } from "./parcels.ts";
export { readTravel } from "./records.ts";
export { readLoad } from "./sizes.ts";
