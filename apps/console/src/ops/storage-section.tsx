"use client";

import { Unplug } from "lucide-react";
import { formatNumber, plural } from "../ui/format";
import { Notice } from "../ui/notice";
import { Fact, Facts, Section } from "../ui/page";
import { Empty } from "../ui/query-view";
import { TickTime, Time } from "../ui/time";
import { formatBytes } from "./format";
import type { Worker } from "./use-health";

const LOW_DISK_BYTES = 2 * 1024 ** 3;

export function StorageSection({ worker }: { worker: Worker | undefined }) {
  return (
    <Section title="Ledger and disk">
      {worker ? <Storage worker={worker} /> : <Empty icon={Unplug} title="No word from the worker" />}
    </Section>
  );
}

function Storage({ worker: { ledgerCheck: check, databaseBytes, diskFreeBytes, startedAtMs } }: { worker: Worker }) {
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
        <Fact label="Worker started">
          <Time timeMs={startedAtMs} />
        </Fact>
      </Facts>
    </div>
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
