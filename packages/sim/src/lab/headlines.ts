import type { WorldEvent } from "@sexton/protocol";

/** What a tick's events amount to, in a few words each. */
export function headlinesOf(events: readonly WorldEvent[]): string[] {
  return [...new Set(events.flatMap((event) => headlineOf(event) ?? []))];
}

function headlineOf(event: WorldEvent): string | undefined {
  switch (event.type) {
    case "ENTITY_DEATH":
      return "The player dies";
    case "PLAYER_JOINED":
      return "The player logs in again";
    case "DUEL_ENDED":
      return "The game ends the duel";
    case "PLAYER_RESPAWNED":
      return "The player respawns";
    case "GRAVESTONE_SPAWNED":
      return "A gravestone appears";
    case "GRAVESTONE_WARNING":
      return "The owner is warned";
    case "DEATH_HEADSTONE_EXPIRED":
      return "The gravestone expires";
    case "ITEM_DROPPED":
      return event.to === undefined ? "Items fall to the ground" : "Items fall to the ground, protected";
    case "ITEM_REVEALED":
      return "Items become public";
    case "ITEM_DESPAWNED":
      return event.cause === "evicted" ? "The full pile evicts items" : "Items despawn";
    case "HOLDINGS_CHANGED":
      return event.changes.some(({ container, delta }) => container === "delivery" && delta > 0)
        ? "Items go to the delivery"
        : undefined;
    case "DEATH_LOCK_CLEARED":
      return "The lock clears";
    case "AUDIT_LOG":
      if (event.action === "GROUND_FULL") return "The full ground destroys items";
      return event.action === "DEATH_LOCK_STALE" ? "The lock has gone stale" : undefined;
    default:
      return undefined;
  }
}
