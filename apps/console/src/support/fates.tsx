import type { DestructionCause } from "@sexton/protocol";
import type { DeathSummary, ShownFate } from "@sexton/reader";
import { Badge, type Tone } from "../ui/badge";

/** In the order that support cares about them: what is gone, what can still be lost, and what is safe. */
export const FATES: Record<ShownFate, { label: string; tone: Tone }> = {
  taken: { label: "Taken", tone: "bad" },
  destroyed: { label: "Destroyed", tone: "bad" },
  ground: { label: "On the ground", tone: "warn" },
  gravestone: { label: "In gravestone", tone: "warn" },
  locked: { label: "In death lock", tone: "warn" },
  restored: { label: "Restored", tone: "accent" },
  delivered: { label: "Delivered", tone: "good" },
  recovered: { label: "Recovered", tone: "good" },
  kept: { label: "Kept", tone: "good" },
};

export const urgencyOf = (fate: ShownFate) => Object.keys(FATES).indexOf(fate);

/** Each follows the items that it tells of: "Shark despawned". */
export const CAUSES: Record<DestructionCause, string> = {
  despawned: "despawned",
  evicted: "pushed off a full pile",
  ground_full: "found no room on the ground",
  on_death: "always destroyed on death",
  removed: "removed by the game",
  reclaimed: "reclaimed by staff",
  retired: "retired with a stale copy",
};

export function FateBadge({ fate }: { fate: ShownFate }) {
  return <Badge tone={FATES[fate].tone}>{FATES[fate].label}</Badge>;
}

/** How a death turned out, as its most pressing fate. */
export function Outcome({ death: { fates } }: { death: DeathSummary }) {
  const [first, ...others] = fates.filter((fate) => fate !== "kept").sort((a, b) => urgencyOf(a) - urgencyOf(b));
  if (!first) return <span className="text-muted">{fates.length > 0 ? "Kept everything" : "Carried nothing"}</span>;
  return (
    <span className="inline-flex items-center gap-1.5">
      <FateBadge fate={first} />
      {others.length > 0 && (
        <span className="text-muted text-xs" title={others.map((fate) => FATES[fate].label).join(", ")}>
          in part
        </span>
      )}
    </span>
  );
}
