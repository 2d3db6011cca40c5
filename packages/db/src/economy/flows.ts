// Which ledger entries are part of the economy. The pages and the metrics share this, so that they agree.
import { crossesWorlds, isHoldingKind, type LedgerEntry, TEST_PLAYER_PREFIX } from "@sexton/sim";

export type Direction = "created" | "destroyed";

export const isTestPlayer = (playerId: string) => playerId.startsWith(TEST_PLAYER_PREFIX);

/** Leaves out tests, and imports and hops, whose items existed already. */
export function isEconomic(entry: LedgerEntry, isTestDeath: (deathId: string) => boolean): boolean {
  const { fromKind, fromId, toKind, toId, deathId } = entry;
  if (crossesWorlds(entry)) return false;
  if (fromKind === "source" && (fromId === "test" || fromId === "import")) return false;
  if ((isTestPlayer(fromId) && isHoldingKind(fromKind)) || (isTestPlayer(toId) && isHoldingKind(toKind))) return false;
  return deathId === null || !isTestDeath(deathId);
}

/** `account` names the source or the sink. Undefined for units that only moved. */
export function flowOf(entry: LedgerEntry): { direction: Direction; account: string } | undefined {
  if (entry.fromKind === "source") return { direction: "created", account: entry.fromId };
  return entry.toKind === "sink" ? { direction: "destroyed", account: entry.toId } : undefined;
}
