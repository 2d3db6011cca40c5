import { createSerializer } from "nuqs/server";
import { AUDIT_FILTERS } from "../audit/filters";
import type { Kind } from "./kinds";

const withFilters = createSerializer(AUDIT_FILTERS);

export type Whose = Partial<Record<"actor" | "approvedBy" | "player" | "givenTo", string>>;

/** The audit log, filtered to the very rows that a figure counts. */
export function auditHref({ fromMs, toMs }: { fromMs: number; toMs: number }, kind: Kind, whose: Whose = {}): string {
  const rows = { action: `staff.${kind}`, outcome: "succeeded", once: true, from: fromMs, to: toMs } as const;
  return withFilters("/audit", { ...rows, ...whose });
}

/** A confiscation's own row is under the player who lost the items. */
export const asRecipient = (playerId: string, kind: Kind): Whose =>
  kind === "confiscate" ? { givenTo: playerId } : { player: playerId };
