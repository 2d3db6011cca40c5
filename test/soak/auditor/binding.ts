import type { Entry } from "./store.ts";
import { Finding, isHolding } from "./tally.ts";

/** Sees that a bound untradeable never reaches another player, directly or over the ground. */
export class Binding {
  /** How often a bound unit was picked up or left on the ground. */
  groundMoves = 0;
  /** By stack: whose bound units lie in it. */
  readonly #owners = new Map<string, Set<string>>();

  /** Call for each entry whose item is bound in its tick. `deadId` is the owner of its death, if it has one. */
  post({ id, itemId, fromKind, fromId, toKind, toId }: Entry, deadId: string | undefined): void {
    // Only staff move units from one player into another's delivery, and binding doesn't hold them back.
    if (isHolding(fromKind) && toKind === "delivery") return;
    const giverId = isHolding(fromKind) ? fromId : deadId;
    const owners = (fromKind === "ground" && this.#owners.get(fromId)) || (giverId === undefined ? [] : [giverId]);
    if (fromKind === "ground" || toKind === "ground") this.groundMoves++;
    if (toKind === "ground") this.#owners.set(toId, new Set([...(this.#owners.get(toId) ?? []), ...owners]));
    // A stack that was public before the item was bound stays so.
    if (!isHolding(toKind) || (fromKind === "ground" && !this.#owners.has(fromId))) return;
    const other = [...owners].find((ownerId) => ownerId !== toId);
    if (other !== undefined) throw new Finding(`Ledger entry ${id} gives ${other}'s bound ${itemId} to ${toId}`);
  }
}
