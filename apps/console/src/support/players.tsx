// How a player is shown wherever the support pages mention one.

import type { PlayerRef, PlayerSummary } from "@sexton/reader";
import type { DeliveryHold } from "@sexton/sim";
import { Badge } from "../ui/badge";
import { formatList } from "../ui/format";
import { IdLink } from "../ui/links";

export function Who({ player }: { player: PlayerRef }) {
  return (
    <IdLink kind="player" id={player.playerId}>
      {player.name}
    </IdLink>
  );
}

export function StateBadges({
  online,
  dead,
  test,
  awayTo,
}: Pick<PlayerSummary, "online" | "dead" | "test" | "awayTo">) {
  if (awayTo !== undefined) return <Badge tone="accent">Left for {awayTo}</Badge>;
  return (
    <span className="inline-flex gap-1">
      <Badge tone={online ? "good" : "neutral"}>{online ? "Online" : "Offline"}</Badge>
      {dead && <Badge tone="bad">Dead</Badge>}
      {test && <Badge>Test</Badge>}
    </span>
  );
}

const UNTIL: Record<DeliveryHold, string> = {
  offline: "log in",
  dead: "respawn",
  duelling: "finish their duel",
  wilderness: "leave the wilderness",
  no_room: "make room in their inventory",
};

/** "log in and leave the wilderness": what a player must do before their delivery arrives. */
export const stepsToDelivery = (holds: DeliveryHold[]) => formatList(holds.map((hold) => UNTIL[hold]));
