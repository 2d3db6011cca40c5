import type { ZoneType } from "@sexton/sim";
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
      className={`inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium text-xs tracking-normal ${TONES[tone]}`}
    >
      {children}
    </span>
  );
}

const ZONE_DOTS: Record<ZoneType, string> = { SAFE_AREA: "bg-good", WILDERNESS: "bg-bad", DUEL_ARENA: "bg-warn" };

/** A zone's name, beside the colour that it has on the map. */
export function ZoneBadge({ zoneType }: { zoneType: ZoneType }) {
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <span className={`size-2 rounded-xs opacity-70 ${ZONE_DOTS[zoneType]}`} />
      {ZONE_NAMES[zoneType]}
    </span>
  );
}
