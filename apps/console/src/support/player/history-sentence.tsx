// A line of item history in plain words.
import type { Deed, DropOutcome } from "@sexton/db/support";
import { Fragment, type ReactNode } from "react";
import type { Outputs } from "../../server/root";
import { formatNumber } from "../../ui/format";
import { ItemSummary } from "../../ui/item";
import { IdLink } from "../../ui/links";
import { Countdown } from "../../ui/time";
import { CAUSES } from "../fates";
import { Who } from "../players";
import { TileLink } from "../tiles";

export type Line = Outputs["support"]["itemHistory"]["rows"][number];

interface Wording {
  /** The words on either side of the items. */
  before: string;
  after?: string;
  /** Empty when the items only moved among the player's own inventory, equipment and delivery. */
  sign: "+" | "−" | "";
  /** The reason that the ledger holds when the game gave none. Any other is shown. */
  plainReason?: string;
}

export const DEEDS: Record<Deed, Wording> = {
  granted: { before: "Was given", sign: "+", plainReason: "grant" },
  gathered: { before: "Gathered", sign: "+" },
  exchanged_in: { before: "Received", sign: "+", plainReason: "" },
  received: { before: "Received", after: "from", sign: "+", plainReason: "" },
  picked_up: { before: "Picked up", sign: "+" },
  looted: { before: "Took", after: "from their gravestone", sign: "+" },
  kept: { before: "Respawned with", sign: "+" },
  restored: { before: "Staff restored", sign: "+" },
  compensated: { before: "Staff compensated them with", sign: "+" },
  held_over: { before: "Had", after: "set aside for delivery", sign: "+", plainReason: "grant" },
  died: { before: "Died carrying", sign: "−" },
  dropped: { before: "Dropped", sign: "−" },
  consumed: { before: "Used up", sign: "−", plainReason: "consume" },
  exchanged_out: { before: "Handed over", sign: "−", plainReason: "" },
  gave: { before: "Gave", after: "to", sign: "−", plainReason: "" },
  reclaimed: { before: "Staff took back", sign: "−" },
  delivered: { before: "Received", after: "from their delivery", sign: "" },
  equipped: { before: "Equipped", sign: "" },
  unequipped: { before: "Took off", sign: "" },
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

export function HistorySentence({ line }: { line: Line }) {
  const { deed, items, other, tileKey, outcome, reason, deathId } = line;
  const { before, after, plainReason = reason } = DEEDS[deed];
  return (
    <>
      {before}{" "}
      <span className="font-medium">
        <ItemSummary items={items} most={deathId === null ? items.length : 3} />
      </span>
      {after && ` ${after}`}
      {tileKey !== null && (
        <>
          {" "}
          at <TileLink tileKey={tileKey} />
        </>
      )}
      {other && (
        <>
          {deed === "picked_up" ? ", left by " : " "}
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
    </>
  );
}
