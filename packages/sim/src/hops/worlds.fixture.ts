import { type CatalogChanges, STAFF, TestWorld, WITH_CONTAINERS } from "../testing/index.ts";

export const named = (worldId: string, changes: CatalogChanges = WITH_CONTAINERS) => new TestWorld(changes, 1, worldId);

export function leave(world: TestWorld, playerId: string, toWorld: string): string {
  return world.ok({ type: "player.leave", playerId }, { type: "player.transferOut", playerId, toWorld }).transfer;
}

export const arrive = (transfer: string) => ({ type: "player.transferIn", transfer }) as const;

/** The fields of a staff command about a character from the north. */
export const about = (playerId: string) => ({ playerId, home: "north", ...STAFF });

export function holdingsOf(world: TestWorld, playerId: string) {
  const { inventory, equipment, containers, delivery } = world.player(playerId);
  return { inventory, equipment, containers, delivery };
}
