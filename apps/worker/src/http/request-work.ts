import { countEntriesToRecall } from "@sexton/db";
import { readLoad } from "@sexton/db/hops";
import { MAX_TRANSFER_LENGTH, MAX_WORK } from "@sexton/protocol";
import { type CatalogIndex, type Input, playersNamedBy, SEALED_LENGTH_PER_WORK, workOf } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { workOfRepeats } from "../engine/repeats.ts";

/** Loading and logging this many entries of a container takes about as long as moving one stack. */
const ENTRIES_PER_WORK = 2;
/** A usual entry of a transfer, with its item's definition. */
const CARGO_BYTES_PER_ENTRY = 180;
const BASE64_GROWTH = 4 / 3;

/** The greatest of its costs and not their sum, so that a request which was let in is let in again when it is resent. */
export function workOfRequest(db: Db, catalog: CatalogIndex, inputs: readonly Input[]): number {
  const stated = workOf(catalog, inputs);
  const hopping = workOfCharacters(db, catalog, inputs);
  return Math.max(stated, hopping, workOfRepeats(db, inputs), workOfRecalls(db, catalog, inputs));
}

const movesCharacter = (input: Input) =>
  input.type === "player.transferOut" ||
  input.type === "staff.retireCopy" ||
  input.type === "staff.reviveCopy" ||
  input.type === "staff.takeBackHop" ||
  input.type === "staff.sendParcel";

/** A command of a few bytes moves a whole bank, or is answered with it, so it is priced as that transfer. */
function workOfCharacters(db: Db, catalog: CatalogIndex, inputs: readonly Input[]): number {
  const moving = inputs.filter(movesCharacter);
  if (moving.length === 0) return 0;
  const others = workOf(
    catalog,
    inputs.filter((input) => !movesCharacter(input)),
  );
  const seen = new Set<string>();
  let work = 0;
  for (const command of moving) {
    const parcelId = "parcelId" in command ? command.parcelId : undefined;
    const { entries, dataBytes, cargoLength } = readLoad(db, command.playerId, parcelId);
    const length = Math.max(entries * CARGO_BYTES_PER_ENTRY + dataBytes, cargoLength) * BASE64_GROWTH;
    // No more than the longest transfer, so that a player who holds too much gets their own refusal.
    work += Math.ceil(Math.min(length, MAX_TRANSFER_LENGTH) / SEALED_LENGTH_PER_WORK);
    // Asked twice in one request, it also answers twice with whatever the request has given the player.
    if (seen.has(command.playerId)) work += others;
    seen.add(command.playerId);
    if (work > MAX_WORK) break;
  }
  return work;
}

/** A command of a few bytes loads the whole bank of a player who is offline. Counting stops once past the limit. */
function workOfRecalls(db: Db, { rules }: CatalogIndex, inputs: readonly Input[]): number {
  if (Object.keys(rules.containers).length === 0) return 0;
  const playerIds = [...new Set(inputs.flatMap(playersNamedBy))].filter((id) => id !== undefined);
  return Math.ceil(countEntriesToRecall(db, playerIds, (MAX_WORK + 1) * ENTRIES_PER_WORK) / ENTRIES_PER_WORK);
}
