"use client";

import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { describeFailure, LIVE, type Outputs, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { formatNumber } from "../ui/format";
import { Link } from "../ui/links";
import { Page, Stat, Stats } from "../ui/page";
import { Empty } from "../ui/query-view";
import { type Column, Table } from "../ui/table";
import { TickTime } from "../ui/time";
import { useWorlds } from "../ui/worlds";
import { type Trouble, troublesOf } from "./troubles";

type Health = Outputs["fleet"]["health"];

interface Row {
  worldId: string;
  health?: Health;
  /** Undefined until the first answer. */
  troubles?: Trouble[];
}

function toRow(worldId: string, query: UseQueryResult<Health, unknown> | undefined): Row {
  // What was last heard must not go on looking current.
  if (query?.error)
    return { worldId, troubles: [{ tone: "bad", label: "Unknown", detail: describeFailure(query.error).message }] };
  return { worldId, health: query?.data, troubles: query?.data && troublesOf(query.data) };
}

function State({ troubles }: Row) {
  if (!troubles) {
    return (
      <span aria-busy className="text-muted">
        Asking…
      </span>
    );
  }
  if (troubles.length === 0) return <Badge tone="good">Healthy</Badge>;
  return troubles.map(({ tone, label, detail }) => (
    <p key={label} className="py-0.5">
      <Badge tone={tone}>{label}</Badge> <span className="text-muted">{detail}</span>
    </p>
  ));
}

function Version({ health }: Row) {
  if (!health?.reader) return null;
  const { version } = health.reader;
  if (version === health.consoleVersion) return version;
  return (
    <>
      {version} <span className="block text-warn text-xs">Console: {health.consoleVersion}</span>
    </>
  );
}

function LastTick({ health }: Row) {
  if (health?.reader) return <TickTime {...health.reader} />;
  return health?.worker && <TickTime tick={health.worker.tick} timeMs={null} />;
}

const COLUMNS: Column<Row>[] = [
  {
    header: "World",
    width: 116,
    cell: ({ worldId }) => (
      <Link href="/" world={worldId} className="link font-medium">
        {worldId}
      </Link>
    ),
  },
  { header: "State", wrap: true, cell: (row) => <State {...row} /> },
  {
    header: "Online",
    width: 76,
    align: "right",
    cell: ({ health }) => health?.reader && formatNumber(health.reader.playersOnline),
  },
  { header: "Last tick", width: 168, cell: (row) => <LastTick {...row} /> },
  { header: "Version", width: 92, cell: (row) => <Version {...row} /> },
];

function Totals({ rows }: { rows: Row[] }) {
  const counts = rows.flatMap(({ health }) => health?.reader?.playersOnline ?? []);
  const healthy = rows.filter(({ troubles }) => troubles?.length === 0).length;
  return (
    <Stats>
      <Stat label="Healthy worlds" value={`${healthy} of ${rows.length}`} />
      <Stat
        label="Players online"
        value={formatNumber(counts.reduce((sum, count) => sum + count, 0))}
        note={counts.length < rows.length && `In the ${counts.length} of ${rows.length} that answered`}
      />
    </Stats>
  );
}

/** Each world has a query of its own, so that none waits for another. */
export function WorldsPage() {
  const worldIds = useWorlds();
  const queries = useQueries({ queries: worldIds.map((worldId) => trpc.fleet.health.queryOptions({ worldId }, LIVE)) });
  const rows = worldIds.map((worldId, index) => toRow(worldId, queries[index]));
  const empty = <Empty icon={Globe} title="No world is open to you" />;
  return (
    <Page title="Worlds" description="How each world is, in the words of its worker and its reader.">
      <Totals rows={rows} />
      <div className="card overflow-hidden">
        <Table label="Worlds" columns={COLUMNS} rows={rows} rowKey={({ worldId }) => worldId} empty={empty} />
      </div>
    </Page>
  );
}
