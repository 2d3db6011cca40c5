"use client";

import type { Stretch } from "@sexton/reader";
import { useQuery } from "@tanstack/react-query";
import { ArrowRight, SquareDashedMousePointer } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Outputs } from "../ui/api";
import { LIVE_LIST, trpc } from "../ui/api";
import { Badge, ZoneBadge } from "../ui/badge";
import { Button, buttonClass } from "../ui/button";
import { TimeFilter } from "../ui/filters";
import { formatNumber, plural } from "../ui/format";
import { IdLink, Link } from "../ui/links";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { PagedTable, usePaging } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import { useCan } from "../ui/status";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";
import { formatSpan } from "./format";
import type { View } from "./use-view";

type Death = Outputs["ops"]["deaths"]["rows"][number];

const COLUMNS: Column<Death>[] = [
  {
    header: "Death",
    cell: ({ deathId, name, playerId, test, timeMs, zoneType }) => (
      <>
        <IdLink kind="death" id={deathId}>
          {name ?? playerId}
        </IdLink>{" "}
        {test && <Badge>Test</Badge>}
        <div className="flex gap-2 text-muted text-xs">
          <Time timeMs={timeMs} />
          <ZoneBadge zoneType={zoneType} />
        </div>
      </>
    ),
  },
  { header: "Value missing", width: 116, align: "right", cell: ({ missingValue }) => formatNumber(missingValue) },
];

export function SelectionSection({ view }: { view: View }) {
  const { selection, ends, problem } = view;
  const top = useRef<HTMLDivElement>(null);
  // A selection can be made from a table far below.
  useEffect(() => {
    if (selection) top.current?.scrollIntoView({ block: "nearest" });
  }, [selection]);

  const clear = (ends.from !== null || ends.to !== null) && (
    <Button variant="ghost" size="small" onClick={view.clear}>
      Clear
    </Button>
  );
  const length = selection && formatSpan(selection.toMs - selection.fromMs);
  return (
    <Section title="Selection" description={length} actions={clear} flush>
      <div ref={top} className="flex scroll-mt-32 scroll-mb-56 flex-wrap gap-2 border-b p-4 *:grow">
        <TimeFilter label="From" value={ends.from} onChange={(timeMs) => view.setEnd("from", timeMs)} />
        <TimeFilter label="To" value={ends.to} onChange={(timeMs) => view.setEnd("to", timeMs)} />
        {problem && <Notice tone="warn">{problem}</Notice>}
      </div>
      {selection ? (
        <Deaths stretch={selection} />
      ) : (
        <Empty icon={SquareDashedMousePointer} title="Who got hurt?">
          Drag across a chart, or select a slow tick or an interruption, to list the deaths in that time.
        </Empty>
      )}
    </Section>
  );
}

function Deaths({ stretch }: { stretch: Stretch }) {
  const paging = usePaging();
  const query = useQuery(trpc.ops.deaths.queryOptions({ stretch, cursor: paging.cursor }, LIVE_LIST));
  const mayRestore = useCan("restoreIncident");
  const total = query.data?.total ?? 0;
  return (
    <>
      {total > 0 && (
        <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2.5">
          <p role="status" className="font-medium tabular-nums">
            {plural(total, "death")}
          </p>
          <Link
            href={`/incidents?from=${stretch.fromMs}&to=${stretch.toMs}`}
            className={buttonClass({ variant: mayRestore ? "primary" : "secondary" })}
          >
            Incident restore
            <ArrowRight />
          </Link>
          {!mayRestore && (
            <p className="basis-full text-muted text-xs">Only an admin can run it. Send one this page's link.</p>
          )}
        </div>
      )}
      <PagedTable
        label="Deaths in the selection"
        query={query}
        paging={paging}
        columns={COLUMNS}
        rowKey={({ deathId }) => deathId}
        empty={<Empty title="Nobody died in this time" />}
      />
    </>
  );
}
