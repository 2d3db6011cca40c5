import type { ContainerRules, Rules } from "../catalog/rules.ts";
import type { Death, Gravestone, GroundStack, Player } from "../world/records.ts";
import type { HoldingKind, SinkName, SourceName } from "./entry.ts";
import { containerOf, isContainerKind } from "./entry.ts";
import { own } from "./holdings.ts";

export interface PlayerAccount {
  kind: HoldingKind;
  player: Player;
  /** Narrows it to one slot. */
  slot?: number;
  /** For units that come as one stack out of another world's bank, whatever the rules here say of this container. */
  stackAll?: true;
}

type Place =
  | PlayerAccount
  | { kind: "lock" | "kept"; death: Death }
  | { kind: "gravestone"; gravestone: Gravestone }
  | { kind: "ground"; stack: GroundStack };

/** `stacked` is for units that come back as they were, whatever the manifests say of the item now. */
export type Origin = Place | { kind: "source"; name: SourceName; stacked?: boolean; copyOf?: string };
export type Destination = Place | { kind: "sink"; name: SinkName; undoes?: number };

export const holdingOf = (player: Player, kind: HoldingKind): PlayerAccount => ({ kind, player });
export const inventoryOf = (player: Player) => holdingOf(player, "inventory");
export const deliveryOf = (player: Player) => holdingOf(player, "delivery");
export const source = (name: SourceName, stacked?: boolean): Origin => ({ kind: "source", name, stacked });
export const sink = (name: SinkName): Destination => ({ kind: "sink", name });

export function accountId(account: Origin | Destination): string {
  switch (account.kind) {
    case "source":
    case "sink":
      return account.name;
    case "lock":
    case "kept":
      return account.death.deathId;
    case "gravestone":
      return account.gravestone.gravestoneId;
    case "ground":
      return account.stack.entityId;
    default:
      return account.player.playerId;
  }
}

/** For a container that has left the rules, which keeps what it holds and takes nothing more. */
const NO_SLOTS: ContainerRules = { slots: 0, stackAll: false, onDeath: "keep" };

/** The settings of the inventory or a container. */
export function slotRules({ catalog: { rules } }: { catalog: { rules: Rules } }, kind: HoldingKind): ContainerRules {
  if (kind === "inventory") return { slots: rules.inventorySlots, stackAll: false, onDeath: "drop" };
  return (isContainerKind(kind) && own(rules.containers, containerOf(kind))) || NO_SLOTS;
}
