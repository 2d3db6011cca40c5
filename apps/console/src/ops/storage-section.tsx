"use client";

import { Unplug } from "lucide-react";
import { formatNumber, plural } from "../ui/format";
import { Notice } from "../ui/notice";
import { Fact, Facts, Section } from "../ui/page";
import { Empty } from "../ui/query-view";
import { TickTime, Time } from "../ui/time";
import { formatBytes, formatSpan } from "./format";
import type { Worker } from "./use-health";

const LOW_DISK_BYTES = 2 * 1024 ** 3;
const DAY_MS = 24 * 60 * 60 * 1000;
const LOW_DISK_MS = 7 * DAY_MS;
/** No trend of one day says anything of a time further off. */
const FURTHEST_MS = 365 * DAY_MS;

export function StorageSection({ worker }: { worker: Worker | undefined }) {
  return (
    <Section title="Ledger and disk">
      {worker ? <Storage worker={worker} /> : <Empty icon={Unplug} title="No word from the worker" />}
    </Section>
  );
}

function Storage({ worker }: { worker: Worker }) {
  const { ledgerCheck: check, databaseBytes, diskFreeBytes, diskForecast, startedAtMs } = worker;
  const diskLow = diskFreeBytes < LOW_DISK_BYTES;
  return (
    <div className="flex flex-col gap-4">
      {check && check.imbalance > 0 && <Imbalance check={check} />}
      <Facts>
        <Fact label="Last check">{check ? <TickTime tick={check.tick} timeMs={check.atMs} /> : "Under way"}</Fact>
        {check && <Fact label="Imbalance">{check.imbalance === 0 ? "None" : plural(check.imbalance, "unit")}</Fact>}
        <Fact label="Database">{formatBytes(databaseBytes)}</Fact>
        <Fact label="Free on disk">
          <span className={diskLow ? "font-semibold text-warn" : ""}>
            {formatBytes(diskFreeBytes)} {diskLow && "(low)"}
          </span>
        </Fact>
        {diskForecast ? (
          <Forecast forecast={diskForecast} />
        ) : (
          <Fact label="Growth">Too little history to tell yet</Fact>
        )}
        <Fact label="Worker started">
          <Time timeMs={startedAtMs} />
        </Fact>
      </Facts>
    </div>
  );
}

function Forecast({ forecast }: { forecast: NonNullable<Worker["diskForecast"]> }) {
  const { measuredMs, bytesPerDay, leftMs, logFillsForMs, ledgerFills } = forecast;
  const measured = <span className="inline-block text-muted">over the last {formatSpan(measuredMs)}</span>;
  if (leftMs === null) return <Fact label="Growth">None {measured}</Fact>;
  const fillsBeforeLog = leftMs <= logFillsForMs;
  const low = leftMs < LOW_DISK_MS && (logFillsForMs === 0 || fillsBeforeLog);
  const mayLastLonger = logFillsForMs > 0 ? !fillsBeforeLog : ledgerFills && !low;
  const left = leftMs < 2 * DAY_MS ? formatSpan(leftMs) : plural(Math.floor(leftMs / DAY_MS), "day");
  return (
    <>
      <Fact label="Growth">
        {formatBytes(bytesPerDay)} a day {measured}
      </Fact>
      <Fact label="Disk lasts">
        <span className={low ? "font-semibold text-warn" : ""}>
          {leftMs > FURTHEST_MS ? "Over a year" : `${mayLastLonger ? "At least" : "About"} ${left}`} {low && "(low)"}
        </span>
        {mayLastLonger && (
          <p className="text-muted">
            {logFillsForMs > 0 ? (
              <>
                Most of the growth ends in <span className="whitespace-nowrap">{formatSpan(logFillsForMs)}</span>, when
                the log is first pruned.
              </>
            ) : (
              "Growth slows when the ledger is first pruned."
            )}
          </p>
        )}
      </Fact>
    </>
  );
}

function Imbalance({ check: { surpluses } }: { check: NonNullable<Worker["ledgerCheck"]> }) {
  return (
    <Notice tone="bad">
      <p className="font-semibold">What is stored doesn't match the ledger.</p>
      <ul className="my-1 list-inside list-disc tabular-nums">
        {surpluses.map(({ itemId, name, quantity }) => (
          <li key={itemId}>
            <bdi>{name}</bdi>: {formatNumber(Math.abs(quantity))} {quantity > 0 ? "too many" : "missing"}
          </li>
        ))}
      </ul>
      <p>
        Run <code>sexton verify</code> to find out who holds them.
      </p>
    </Notice>
  );
}
