import type { Death, Gravestone, GroundStack, Player } from "../world/records.ts";
import type { HoldingKind, SinkName, SourceName } from "./entry.ts";

interface PlayerAccount {
  kind: HoldingKind;
  player: Player;
}

type Container =
  | PlayerAccount
  | { kind: "lock" | "kept"; death: Death }
  | { kind: "gravestone"; gravestone: Gravestone }
  | { kind: "ground"; stack: GroundStack };

/** `stacked` is for units that come back as they were, whatever the manifests say of the item now. */
export type Origin = Container | { kind: "source"; name: SourceName; stacked?: boolean };
export type Destination = Container | { kind: "sink"; name: SinkName };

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
