// A line of item history in plain words.
import type { Activity, DropOutcome } from "@sexton/reader";
import { Fragment, type ReactNode } from "react";
import { CrossingLink } from "../../ledger/places";
import type { Outputs } from "../../ui/api";
import { formatNumber } from "../../ui/format";
import { ItemSummary, UnitList } from "../../ui/item";
import { IdLink, TileLink } from "../../ui/links";
import { Countdown } from "../../ui/time";
import { CAUSES } from "../fates";
import { Who } from "../players";

export type Line = Outputs["support"]["itemHistory"]["rows"][number];

interface Wording {
  /** The words on either side of the items. */
  before: string;
  after?: string;
  /** Empty when the items stayed the player's own. */
  sign: "+" | "−" | "";
  /** The reason that the ledger holds when the game gave none. Any other is shown. */
  plainReason?: string;
}

export const ACTIVITIES: Record<Activity, Wording> = {
  imported: { before: "Was imported with", sign: "+" },
  granted: { before: "Was given", sign: "+", plainReason: "grant" },
  gathered: { before: "Gathered", sign: "+" },
  exchanged_in: { before: "Received", sign: "+", plainReason: "" },
  received: { before: "Received", after: "from", sign: "+", plainReason: "" },
  picked_up: { before: "Picked up", sign: "+" },
  looted: { before: "Took", after: "from their gravestone", sign: "+" },
  kept: { before: "Respawned with", sign: "+" },
  restored: { before: "Staff restored", sign: "+" },
  returned: { before: "Staff returned", after: "from", sign: "+" },
  compensated: { before: "Staff compensated them with", sign: "+" },
  held_over: { before: "Had", after: "set aside for delivery", sign: "+", plainReason: "grant" },
  died: { before: "Died carrying", sign: "−" },
  dropped: { before: "Dropped", sign: "−" },
  consumed: { before: "Used up", sign: "−", plainReason: "consume" },
  exchanged_out: { before: "Handed over", sign: "−", plainReason: "" },
  gave: { before: "Gave", after: "to", sign: "−", plainReason: "" },
  reclaimed: { before: "Staff took back", sign: "−" },
  confiscated: { before: "Staff confiscated and destroyed", sign: "−" },
  taken_back: { before: "Staff took", after: "to return to", sign: "−" },
  retired: { before: "Was retired as a stale copy, which destroyed", sign: "−" },
  hopped_out: { before: "Left with", after: "for", sign: "" },
  hopped_in: { before: "Arrived with", after: "from", sign: "" },
  called_back: { before: "Was called back with", after: "from", sign: "" },
  revived: { before: "Was revived from a retired copy, with", sign: "+" },
  parcel_out: { before: "Had", after: "sent after them to", sign: "" },
  parcel_in: { before: "Had", after: "sent after them from", sign: "" },
  set_aside: { before: "Had", after: "set aside for a namesake who arrived", sign: "" },
  delivered: { before: "Received", after: "from their delivery", sign: "" },
  equipped: { before: "Equipped", sign: "" },
  unequipped: { before: "Took off", sign: "" },
  moved: { before: "Moved", sign: "", plainReason: "" },
  updated: { before: "The game changed the data of", sign: "" },
};

function describeEnd(end: DropOutcome["ends"][number]): ReactNode {
  switch (end.end) {
    case "lying":
      return (
        <>
          still lying there, <Countdown dueTick={end.despawnTick} />
        </>
      );
    case "picked_up":
      return (
        <>
          picked up by <Who player={end.by} />
        </>
      );
    case "destroyed":
      return CAUSES[end.cause];
    case "restored":
      return "moved by staff";
  }
}

function Aftermath({ outcome: { ends, merged } }: { outcome: DropOutcome }) {
  return ends.map((end, index) => (
    <Fragment key={JSON.stringify(end)}>
      {index > 0 ? ", " : "; "}
      {index === 0 && merged && "joined a larger stack, of which "}
      {(merged || ends.length > 1) && `${formatNumber(end.quantity)} `}
      {describeEnd(end)}
    </Fragment>
  ));
}

/** The player's own places that a sentence would otherwise leave unsaid. The inventory goes without saying. */
function placesToName({ activity, from, to }: Line): string {
  if (activity === "moved") return ` from their ${from} to their ${to}`;
  if (activity === "equipped" || activity === "unequipped") return "";
  const isTold = (place: string | null) => place !== null && place !== "inventory" && place !== "delivery";
  if (isTold(to)) return ` ${activity === "imported" || activity === "updated" ? "in" : "into"} their ${to}`;
  return isTold(from) ? ` ${activity === "died" ? "in" : "from"} their ${from}` : "";
}

/** These can move a whole bank. */
const WHOLE_LOADOUT: Activity[] = [
  "imported",
  "retired",
  "hopped_out",
  "hopped_in",
  "called_back",
  "revived",
  "set_aside",
];

export function HistorySentence({ line }: { line: Line }) {
  const { activity, items, other, tileKey, outcome, reason, deathId, crossing } = line;
  const isLoadout = deathId !== null || WHOLE_LOADOUT.includes(activity);
  const { before, after, plainReason = reason } = ACTIVITIES[activity];
  return (
    <>
      {before}{" "}
      <span className="font-medium">
        <ItemSummary items={items} most={isLoadout ? 3 : items.length} />
      </span>
      {placesToName(line)}
      {after && ` ${after}`}
      {crossing && (
        <>
          {" "}
          <CrossingLink crossing={crossing}>
            {crossing.calledBack ? "a hop that never arrived" : undefined}
          </CrossingLink>
        </>
      )}
      {tileKey !== null && (
        <>
          {" "}
          at <TileLink tileKey={tileKey} />
        </>
      )}
      {other && (
        <>
          {activity === "picked_up" ? ", left by " : " "}
          <Who player={other} />
        </>
      )}
      {outcome && <Aftermath outcome={outcome} />}
      {reason !== plainReason && (
        <span className="text-muted">
          {" "}
          · <bdi>{reason}</bdi>
        </span>
      )}
      {deathId !== null && (
        <span className="text-muted">
          {" "}
          · <IdLink kind="death" id={deathId} />
        </span>
      )}
      <UnitList items={items} />
    </>
  );
}
