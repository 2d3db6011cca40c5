import type { Outputs } from "../ui/api";
import { Badge } from "../ui/badge";

export type Lock = Outputs["live"]["locks"]["rows"][number];

export const STAGE_NAMES = { dead: "Dead", gravestone: "In a gravestone", ground: "On the ground" };

export function StageBadge({ stage }: Pick<Lock, "stage">) {
  if (!stage) return <Badge>Cleared</Badge>;
  if (stage.name === "dead") return <Badge tone="bad">{stage.online ? "Dead" : "Dead, offline"}</Badge>;
  return <Badge tone={stage.name === "ground" ? "warn" : "accent"}>{STAGE_NAMES[stage.name]}</Badge>;
}
