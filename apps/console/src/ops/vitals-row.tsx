"use client";

import type { Outputs } from "../ui/api";
import { type Health, useServerTime } from "./use-health";
import { judgeVitals, type Vital } from "./vitals";

const LOOKS: Record<Vital["tone"], { dot: string; text: string }> = {
  good: { dot: "bg-good", text: "" },
  warn: { dot: "bg-warn", text: "text-warn" },
  bad: { dot: "bg-bad", text: "text-bad" },
  neutral: { dot: "bg-edge", text: "text-muted" },
};

export function VitalsRow({
  health,
  lastMinute,
}: {
  health: Health;
  lastMinute?: Outputs["ops"]["now"]["lastMinute"];
}) {
  const vitals = judgeVitals(health, lastMinute, useServerTime(health));
  return (
    <ul aria-label="Vital signs" className="card flex flex-wrap gap-px overflow-hidden bg-line">
      {vitals.map(({ label, tone, value, note }) => (
        <li key={label} data-tone={tone} className="min-w-0 flex-1 basis-44 bg-surface px-4 py-3 tabular-nums">
          <div className="text-muted">{label}</div>
          <div className={`mt-0.5 flex items-center gap-2 font-semibold text-xl tracking-tight ${LOOKS[tone].text}`}>
            <span className={`size-2 shrink-0 rounded-full ${LOOKS[tone].dot}`} />
            <span className="wrap-anywhere">{value}</span>
          </div>
          <div className="mt-0.5 wrap-anywhere text-muted text-xs">{note}</div>
        </li>
      ))}
    </ul>
  );
}
