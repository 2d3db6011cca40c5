"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { parseAsInteger, parseAsNumberLiteral, useQueryStates } from "nuqs";
import { Button } from "../ui/button";
import { FilterBar } from "../ui/filters";
import { formatTime, plural } from "../ui/format";
import { Notice } from "../ui/notice";
import { type Economy, type Flows, HOUR_MS } from "./wording";

const LENGTHS = { 1: "1 hour", 24: "24 hours", 168: "7 days" };
const PARAMETERS = { hours: parseAsNumberLiteral([1, 24, 168]).withDefault(24), until: parseAsInteger };
/** The summaries of a busy world are stored about once a minute, so less than this is not news. */
const BEHIND_MS = 3 * 60_000;

export const REFRESHED = { refetchInterval: 5000, placeholderData: keepPreviousData };

/** The hours that a page shows, kept in its URL. Without `until` they follow the world. */
export function usePeriod() {
  const [{ hours, until }, set] = useQueryStates(PARAMETERS, { history: "push" });
  return {
    input: { hours, untilMs: until ?? undefined },
    set,
    showHour: (hourMs: number) => void set({ hours: 1, until: hourMs }),
  };
}

type Shown = { flows: Flows; progress: Economy["progress"] };

export function PeriodPicker({ flows, progress }: Shown) {
  const { input, set } = usePeriod();
  const later = flows.toMs + input.hours * HOUR_MS;
  return (
    <FilterBar label="Period">
      <select
        aria-label="Length of the period"
        className="input"
        value={input.hours}
        onChange={(event) => set({ hours: PARAMETERS.hours.parse(event.target.value) })}
      >
        {Object.entries(LENGTHS).map(([hours, label]) => (
          <option key={hours} value={hours}>
            {label}
          </option>
        ))}
      </select>
      <Button onClick={() => set({ until: flows.fromMs - 1 })}>Earlier</Button>
      <Button
        disabled={input.untilMs === undefined}
        onClick={() => set({ until: later < progress.nowMs ? later : null })}
      >
        Later
      </Button>
      {input.untilMs !== undefined && <Button onClick={() => set({ until: null })}>Now</Button>}
    </FilterBar>
  );
}

export function CatchingUp({ progress: { throughMs, entriesLeft, nowMs } }: Pick<Shown, "progress">) {
  if (entriesLeft === 0 || (throughMs !== null && nowMs - throughMs < BEHIND_MS)) return null;
  return (
    <Notice tone="warn">
      The worker is still adding up the ledger{throughMs !== null && `, and has reached ${formatTime(throughMs)}`}.
      These figures lack its last {plural(entriesLeft, "entry", "entries")}.
    </Notice>
  );
}
