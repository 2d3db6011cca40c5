"use client";

import { TriangleAlert } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { TONES } from "../ui/badge";
import { formatNumber, plural } from "../ui/format";
import { Link } from "../ui/links";
import { Time } from "../ui/time";
import { splitWorld } from "../ui/world-paths";
import { formatSpan } from "./format";
import { type Health, useHealth, useServerTime } from "./use-health";
import { isGameSilent } from "./vitals";

/** Says, above every page, when the worker is not well or its game is silent. */
export function HealthBanner() {
  const health = useHealth({ poll: true });
  if (!health) return null;
  const imbalance = health.worker?.ledgerCheck?.imbalance ?? 0;
  const isBad = health.fault !== null || imbalance > 0;
  const silentSinceMs = health.worker && isGameSilent(health.worker) ? health.worker.gameSilentSinceMs : null;
  if (!isBad && silentSinceMs === null) return null;
  const look = isBad ? "divide-y divide-on-solid/25 bg-bad-solid text-on-solid" : TONES.warn;
  return (
    <section aria-label="World health" className={look}>
      {silentSinceMs !== null && (
        <Alarm title="The game is silent">
          It has ended no tick since <Time timeMs={silentSinceMs} />, so no timer runs. The worker is well, and staff
          actions still work.
        </Alarm>
      )}
      {health.fault && (
        <Alarm title={health.fault.title}>
          {health.fault.detail} <DataAge health={health} />
        </Alarm>
      )}
      {imbalance > 0 && (
        <Alarm title="The ledger doesn't balance">
          The last recount is off by {plural(imbalance, "unit")}, so items may have been duplicated or lost.
        </Alarm>
      )}
    </section>
  );
}

function Alarm({ title, children }: { title: string; children: ReactNode }) {
  const onOpsPage = splitWorld(usePathname()).rest === "/ops";
  return (
    <div className="flex items-start gap-2.5 px-5 py-2.5 lg:px-8">
      <TriangleAlert className="mt-0.5 size-4 shrink-0" />
      <p className="wrap-anywhere min-w-0 flex-1 tabular-nums">
        {/* Only the title is an alert: the rest changes each second, and would be read out each time. */}
        <strong role="alert" className="font-semibold">
          {title}.
        </strong>{" "}
        {children}
      </p>
      {!onOpsPage && (
        <Link href="/ops" className="rounded-xs font-medium underline underline-offset-3 outline-current">
          Open Ops
        </Link>
      )}
    </div>
  );
}

function DataAge({ health }: { health: Health }) {
  const nowMs = useServerTime(health);
  if (!health.lastTick) return null;
  const { tick, timeMs } = health.lastTick;
  return (
    <>
      What you see is <strong className="font-semibold">{formatSpan(nowMs - timeMs)} old</strong> (
      <Time timeMs={timeMs} /> · tick {formatNumber(tick)}).
    </>
  );
}
