// The four figures that answer a ticket.
import type { ShownFate } from "@sexton/reader";
import { LOST_FATES, RETURNED_FATES, STANDING_FATES, totalValue } from "@sexton/sim";
import type { Outputs } from "../../ui/api";
import { formatNumber } from "../../ui/format";
import { Stat, Stats } from "../../ui/page";
import { Countdown } from "../../ui/time";
import { FATES } from "../fates";
import { findings, VERDICTS } from "./verdict";

export type Death = Outputs["support"]["death"];

/** The value of the items with these fates, and how it divides among them. */
function share({ lines }: Death, kinds: readonly ShownFate[]) {
  const parts = kinds
    .map((kind) => ({ kind, lines: lines.filter(({ fate }) => fate === kind) }))
    .filter((part) => part.lines.length > 0);
  const words = parts.map(({ kind, lines }) => `${formatNumber(totalValue(lines))} ${FATES[kind].label.toLowerCase()}`);
  return {
    any: parts.length > 0,
    value: formatNumber(totalValue(parts.flatMap((part) => part.lines))),
    // A line may break between parts, but not inside one.
    note: words.map((part) => part.replaceAll(" ", "\u00a0")).join(" · "),
  };
}

export function Headlines({ death }: { death: Death }) {
  const lost = share(death, LOST_FATES);
  const standing = share(death, STANDING_FATES);
  const safe = share(death, [...RETURNED_FATES, "delivered"]);
  const deadline = death.upcoming.find(({ kind }) => kind === "gravestone_expiry" || kind === "despawn");
  const verdict = VERDICTS[death.health.verdict];
  const standingNote =
    deadline && "dueTick" in deadline ? (
      <>
        {deadline.kind === "despawn" ? "On the ground" : "In gravestone"}, <Countdown {...deadline} />
      </>
    ) : (
      "Held until they respawn"
    );
  return (
    <Stats>
      <Stat
        label="Value lost"
        value={<span className={lost.any ? "text-bad" : ""}>{lost.value}</span>}
        note={lost.note || "Nothing taken or destroyed"}
      />
      <Stat
        label="Still in the world"
        value={standing.value}
        note={standing.any ? standingNote : "Nothing left to collect"}
      />
      <Stat label="Kept or returned" value={safe.value} note={safe.note || "Nothing has come back"} />
      <Stat
        label="Server at the time"
        value={<span className={verdict.colour}>{verdict.word}</span>}
        note={findings(death.health)[0]}
      />
    </Stats>
  );
}
