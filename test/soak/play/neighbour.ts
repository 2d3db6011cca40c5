// The other world that a seeded one hops with: a sandbox that sends back most of those who arrive, and some of its own.
import type { Command, CommandOf, ItemData, ItemStack, Result } from "@sexton/protocol";
import { addressOf, type Catalog, type Route, Sandbox, sealParcel } from "@sexton/sim";
import { item, STAFF } from "@sexton/sim/testing";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";

export const HERE = "main";
export const NEIGHBOUR = "neighbour";
/** The seeded world has never heard of it. */
const FOREIGN_ITEM = item("snowball", 3);
const ARRIVAL_ODDS = 0.6;
const LATEST = 4;

/** Chooses ids and items as the seeded world's own game does. */
interface Scene {
  anyone(): string;
  item(): ItemStack;
  newItem(): ItemStack;
  data(): ItemData;
  container(): string;
}

export class Neighbour {
  readonly #dice: Dice;
  readonly #sandbox: Sandbox;
  /** Each that has left the seeded world. A transfer that didn't arrive at once never does. */
  readonly #sent = new Set<string>();
  readonly #transfers: string[] = [];
  readonly #parcels: string[] = [];
  /** Characters that are in no world, so that bringing one back makes no second copy of a unit. */
  readonly #lost: Route[] = [];
  readonly #departed: string[] = [];
  #parcelsMade = 0;

  constructor(dice: Dice, catalog: Catalog) {
    this.#dice = dice;
    this.#sandbox = new Sandbox({ ...catalog, items: [...catalog.items, FOREIGN_ITEM] }, { worldId: NEIGHBOUR });
  }

  hear(command: Command, result: Result): void {
    if (!result.ok) return;
    if (command.type === "staff.retireCopy") this.#lost.push({ ...command, fromWorld: HERE });
    if ("parcel" in result) this.#send({ type: "staff.receiveParcel", parcel: result.parcel, ...STAFF });
    if (!("transfer" in result) || this.#sent.has(result.transfer)) return;
    const { transfer } = result;
    const route = addressOf(result) as Route;
    this.#sent.add(transfer);
    this.#departed.push(route.playerId);
    if (this.#dice.chance(ARRIVAL_ODDS) && this.#send({ type: "player.transferIn", transfer }).ok)
      this.#leave(route.playerId, HERE);
    else this.#lost.push(route);
  }

  /** One of the latest, which may have been used, or that of a player from here. Now and then it is cut short. */
  transfer(scene: Scene): string {
    if (this.#transfers.length === 0 || this.#dice.chance(0.25)) this.#sendNative(scene);
    const transfer = this.#latest(this.#transfers) ?? "";
    return this.#dice.chance(0.02) ? transfer.slice(0, -1) : transfer;
  }

  /** For a player who has left for the seeded world. `turned` gives it as one that went the other way. */
  parcel(scene: Scene, turned = false): string {
    const playerId = addressOf({ transfer: this.transfer(scene) })?.playerId ?? "nobody";
    this.#send({ type: "staff.compensate", playerId, items: [scene.item()], ...STAFF });
    const send = { type: "staff.sendParcel", parcelId: this.parcelId(), playerId, toWorld: HERE, ...STAFF } as const;
    const [record] = this.#sandbox.tick([send]).parcels;
    if (record && turned) return sealParcel({ ...record, fromWorld: HERE, toWorld: NEIGHBOUR });
    if (record) this.#parcels.push(sealParcel(record));
    return this.#latest(this.#parcels) ?? "";
  }

  parcelId(): string {
    return `parcel-${this.#dice.chance(0.1) ? this.#parcelsMade : ++this.#parcelsMade}`;
  }

  departed(): string | undefined {
    return this.#latest(this.#departed);
  }

  lost(): Pick<CommandOf<"staff.takeBackHop">, "playerId" | "home" | "hop"> {
    const { playerId = "nobody", home = HERE, hop = 1 } = this.#latest(this.#lost) ?? {};
    return { playerId, home, hop };
  }

  /** Their id is often one that the seeded world has too. */
  #sendNative(scene: Scene): void {
    const playerId = scene.anyone();
    this.#sandbox.tick([
      { type: "player.join", playerId },
      { type: "item.grant", playerId, itemId: FOREIGN_ITEM.id, quantity: 1, data: scene.data() },
      { type: "item.grant", playerId, ...scene.newItem(), container: scene.container() },
      { type: "player.leave", playerId },
    ]);
    this.#leave(playerId, this.#dice.chance(0.05) ? "another" : HERE);
  }

  #leave(playerId: string, toWorld: string): void {
    const result = this.#send({ type: "player.transferOut", playerId, toWorld });
    if ("transfer" in result) this.#transfers.push(result.transfer);
  }

  #send(command: Command): Result {
    this.#sandbox.events.length = 0;
    return this.#sandbox.send(command);
  }

  #latest<T>(list: T[]): T | undefined {
    return this.#dice.pick(list.slice(-LATEST));
  }
}
