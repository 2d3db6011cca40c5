import type { DeathRules, ZoneType } from "@sexton/protocol";
import { formatList, plural } from "./format";
import { Fact, Facts } from "./page";

interface DeathRulesProps {
  zoneType: ZoneType;
  rules: DeathRules;
  /** What was carried, for its names. */
  items: readonly { itemId: string; name: string }[];
}

function zoneRule(zoneType: ZoneType, { itemsKept }: DeathRules): string {
  if (zoneType === "DUEL_ARENA") return "Nothing is lost in a duel or the arena.";
  const rest = zoneType === "SAFE_AREA" ? "waits in a gravestone" : "falls to the ground";
  if (itemsKept !== undefined) return `What is not kept ${rest}.`;
  return zoneType === "SAFE_AREA"
    ? `The most valuable few units are kept, and the rest ${rest}.`
    : `Nothing is kept for its value, and what is carried ${rest}.`;
}

/** Why a death kept, dropped and destroyed what it did. */
export function DeathRuleList({ zoneType, rules, items }: DeathRulesProps) {
  const { itemsKept, alwaysKept, alwaysDestroyed, bound, droppedContainers, gravestonePausesOffline } = rules;
  const names = (itemIds: string[]) => (
    <bdi>{formatList(itemIds.map((id) => items.find(({ itemId }) => itemId === id)?.name ?? id))}</bdi>
  );
  return (
    <Facts>
      <Fact label="Zone">{zoneRule(zoneType, rules)}</Fact>
      {itemsKept !== undefined && (
        <Fact label="Units kept">
          The game set this death to keep {itemsKept === 0 ? "none" : `its ${plural(itemsKept, "most valuable unit")}`},
          as it may for a skull or a prayer.
        </Fact>
      )}
      {alwaysKept && <Fact label="Always kept">{names(alwaysKept)}, besides any units kept for their value.</Fact>}
      {alwaysDestroyed && (
        <Fact label="Always destroyed">{names(alwaysDestroyed)}, at any death, whatever the value.</Fact>
      )}
      {bound && <Fact label="Bound">{names(bound)}: untradeable, so no one else can pick that up.</Fact>}
      {droppedContainers && (
        <Fact label="Containers">
          What was in their {formatList(droppedContainers)} went into the death, and could not be kept for its value.
        </Fact>
      )}
      {gravestonePausesOffline && <Fact label="Gravestone">It doesn't age while its owner is offline.</Fact>}
    </Facts>
  );
}
