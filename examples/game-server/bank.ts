// A bank is a container in world/rules.json, and a deposit is a move between two of one player's places.
import type { Mirror, SextonClient, SlottedItem } from "sexton/client";

export class Bank {
  readonly #sexton: SextonClient;
  readonly #world: Mirror;

  constructor(sexton: SextonClient, world: Mirror) {
    this.#sexton = sexton;
    this.#world = world;
  }

  /** From here on the mirror keeps up with this player's bank. */
  open(playerId: string): Promise<void> {
    return this.#world.loadContainers(this.#sexton, playerId);
  }

  contents(playerId: string): SlottedItem[] {
    return this.#world.slots(playerId)?.containers?.bank ?? [];
  }

  /** All of the items, or none. */
  deposit(playerId: string, ...clicked: SlottedItem[]) {
    return this.#move(playerId, clicked, "inventory", "bank");
  }

  withdraw(playerId: string, clicked: SlottedItem, quantity: number) {
    return this.#move(playerId, [{ ...clicked, quantity }], "bank", "inventory");
  }

  /** Naming the slot and the item that the player saw there means that a stale click takes nothing else. */
  #move(playerId: string, clicked: SlottedItem[], fromContainer: string, toContainer: string) {
    const places = { from: playerId, fromContainer, to: playerId, toContainer };
    const moves = clicked.map(({ itemId, quantity, slot }) => ({ ...places, itemId, quantity, fromSlot: slot }));
    return this.#sexton.send({ type: "item.exchange", moves, reason: "bank" });
  }
}
