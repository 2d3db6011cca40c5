"use client";

import type { PersistAction } from "@sexton/protocol";
import type { ReactNode } from "react";
import type { Outputs } from "../ui/api";
import { formatNumber } from "../ui/format";
import { IdLink } from "../ui/links";
import { Section } from "../ui/page";
import { type Query, QueryView } from "../ui/query-view";
import { type Column, Table } from "../ui/table";
import { Time } from "../ui/time";
import type { Worker } from "./use-health";

type Now = Outputs["ops"]["now"];
type Job = Worker["retryQueue"]["jobs"][number];
type Failure = Now["retryFailures"]["rows"][number];

const BACKENDS = { redis: "on Redis", pglite: "on PGlite, in the data folder" };

const FAILURES: Record<PersistAction, string> = {
  DEATH_PERSIST_DESYNC: "The retry failed",
  DEATH_PERSIST_RETRY_QUEUE_FULL: "The queue was full",
  DEATH_PERSIST_RETRY_UNAVAILABLE: "The queue was unreachable",
};

const PLAYER: Column<Job | Failure> = {
  header: "Player",
  width: 150,
  cell: ({ playerId, name }) =>
    playerId && (
      <IdLink kind="player" id={playerId}>
        {name}
      </IdLink>
    ),
};

const JOB_COLUMNS: Column<Job>[] = [
  { header: "Queued", width: 140, cell: ({ addedAtMs }) => <Time timeMs={addedAtMs} /> },
  PLAYER,
  { header: "State", cell: ({ state }) => <span className="capitalize">{state}</span> },
];

const FAILURE_COLUMNS: Column<Failure>[] = [
  { header: "Time", width: 140, cell: ({ timeMs }) => <Time timeMs={timeMs} /> },
  PLAYER,
  {
    header: "What went wrong",
    wrap: true,
    cell: ({ action, failureReason }) => (
      <>
        {FAILURES[action]}
        {action === "DEATH_PERSIST_DESYNC" && <span className="text-muted">: {failureReason}</span>}
      </>
    ),
  },
];

export function RetrySection({ worker, now }: { worker: Worker | undefined; now: Query<Now> }) {
  const queue = worker?.retryQueue;
  return (
    <Section title="Retry queue" description={queue && BACKENDS[queue.backend]} flush>
      <Part title="Jobs" count={queue?.up ? `${queue.depth} of ${queue.limit}` : "unknown"}>
        {!queue?.up && `The ${queue ? "queue" : "worker"} can't be reached.`}
        {queue?.up && "A save that fails after a death is tried once more from here."}
      </Part>
      {queue?.up && queue.jobs.length > 0 && (
        <div className="max-h-72 overflow-y-auto border-t">
          <Table
            label="Retry jobs"
            columns={JOB_COLUMNS}
            rows={queue.jobs}
            rowKey={(job) => job.state + job.playerId}
          />
        </div>
      )}
      <div className="border-t">
        <QueryView query={now}>
          {({ retryFailures: { rows, total } }) => (
            <>
              <Part title="Failures in 24 hours" count={formatNumber(total)}>
                {total > rows.length && `These are the latest ${rows.length}; the audit log has them all. `}A failure
                loses no item: the ledger has it, and a later save catches up.
              </Part>
              {total > 0 && (
                <div className="border-t">
                  <Table label="Retry failures" columns={FAILURE_COLUMNS} rows={rows} rowKey={({ id }) => id} />
                </div>
              )}
            </>
          )}
        </QueryView>
      </div>
    </Section>
  );
}

function Part({ title, count, children }: { title: string; count: string; children: ReactNode }) {
  return (
    <div className="px-4 py-3">
      <h3 className="flex justify-between font-medium tabular-nums">
        {title} <span>{count}</span>
      </h3>
      <p className="text-muted">{children}</p>
    </div>
  );
}
