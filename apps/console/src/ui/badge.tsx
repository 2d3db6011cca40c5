import type { ZoneType } from "@sexton/protocol";
import type { ReactNode } from "react";
import { ZONE_NAMES } from "./format";

export const TONES = {
  neutral: "bg-muted/10 text-muted",
  accent: "bg-accent/10 text-accent",
  good: "bg-good/10 text-good",
  warn: "bg-warn/10 text-warn",
  bad: "bg-bad/10 text-bad",
};
export type Tone = keyof typeof TONES;

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={`inline-flex min-h-5 max-w-full shrink-0 items-center gap-1 in-[td]:whitespace-normal whitespace-nowrap rounded px-1.5 font-medium text-xs tracking-normal ${TONES[tone]}`}
    >
      {children}
    </span>
  );
}

const ZONE_DOTS: Record<ZoneType, string> = { SAFE_AREA: "bg-good", WILDERNESS: "bg-bad", DUEL_ARENA: "bg-warn" };

/** A zone's colour on the map, beside its name or that of a place in it. */
export function ZoneBadge({ zoneType, children }: { zoneType: ZoneType; children?: string | null }) {
  return (
    <span className="relative in-[td]:whitespace-normal whitespace-nowrap">
      <span className={`mr-1.5 inline-block size-2 rounded-xs opacity-70 ${ZONE_DOTS[zoneType]}`} />
      {children ?? ZONE_NAMES[zoneType]}
      {children && <span className="sr-only"> ({ZONE_NAMES[zoneType]})</span>}
    </span>
  );
}
