import type { Outputs } from "../ui/api";
import { Badge } from "../ui/badge";
import { formatTime, ZONE_NAMES } from "../ui/format";
import { Link } from "../ui/links";
import type { DeathWindow } from "./preview";

export type Incident = Outputs["incidents"]["incident"];

export function IncidentLink({ id }: { id: number }) {
  return (
    <Link href={`/incidents/${id}`} className="link">
      Incident {id}
    </Link>
  );
}

export function IncidentBadge({ incident: { toDo, stalled, stoppedBy, tally } }: { incident: Incident }) {
  if (stalled) return <Badge tone="bad">Held up</Badge>;
  if (toDo > 0) return <Badge tone="accent">Running</Badge>;
  if (tally.waiting.deaths > 0) return <Badge tone="warn">Needs approval</Badge>;
  return stoppedBy === null ? <Badge tone="good">Finished</Badge> : <Badge>Stopped</Badge>;
}

export function describeWindow({ fromMs, toMs, zones }: DeathWindow): string {
  const where = zones.map((zone) => ZONE_NAMES[zone].toLowerCase()).join(" and ") || "any zone";
  return `${formatTime(fromMs)} to ${formatTime(toMs)} (${where})`;
}
