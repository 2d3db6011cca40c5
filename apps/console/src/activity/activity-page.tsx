"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createSerializer, parseAsInteger, useQueryStates } from "nuqs";
import { trpc } from "../ui/api";
import { Button, buttonClass } from "../ui/button";
import { FilterBar, TimeFilter } from "../ui/filters";
import { formatNumber, formatTime, plural } from "../ui/format";
import { Link } from "../ui/links";
import { Page, Section, Stat, Stats } from "../ui/page";
import { usePaging } from "../ui/paged-table";
import { Empty, QueryView } from "../ui/query-view";
import { MissingWorlds, useHasWorldsFile, useWorldId } from "../ui/worlds";
import { auditHref } from "./audit-links";
import { KIND_NAMES, KINDS } from "./kinds";
import type { Activity } from "./report";
import { ByMember, ByPlayer, WhoApprovedWhom } from "./tables";
import { ValueChart } from "./value-chart";

const PERIOD = { from: parseAsInteger, to: parseAsInteger };
const withPeriod = createSerializer(PERIOD);
const RECENT_DAYS = [1, 7, 30, 90];
const DEFAULT_DAYS = 30;

/** The midnight that begins a run of days, of which the last has `lastMs` in it. */
function startOfDays(days: number, lastMs = Date.now()): number {
  const last = new Date(lastMs);
  return new Date(last.getFullYear(), last.getMonth(), last.getDate() - days + 1).getTime();
}

function Totals({ activity }: { activity: Activity }) {
  return (
    <Stats>
      {KINDS.map((kind) => (
        <Stat
          key={kind}
          label={KIND_NAMES[kind]}
          value={formatNumber(activity.totals[kind].value)}
          note={plural(activity.totals[kind].count, "time")}
          href={auditHref(activity, kind)}
        />
      ))}
    </Stats>
  );
}

function NothingDone({ fromMs, toMs }: Activity) {
  return (
    <div className="card">
      <Empty title={toMs < fromMs ? "The period ends before it begins" : "Staff gave and took nothing in this period"}>
        From {formatTime(fromMs)} to {formatTime(toMs)}.
      </Empty>
    </div>
  );
}

export function ActivityPage() {
  const [{ from, to }, setPeriod] = useQueryStates(PERIOD);
  const [recipients, takenFrom] = [usePaging("recipientsAfter"), usePaging("takenFromAfter")];
  const [worldId, hasWorldsFile] = [useWorldId(), useHasWorldsFile()];
  function change(period: Parameters<typeof setPeriod>[0], history: "push" | "replace" = "replace") {
    recipients.reset();
    takenFrom.reset();
    void setPeriod(period, { history });
  }
  const period = { from: from ?? startOfDays(DEFAULT_DAYS, to ?? undefined), to: to ?? undefined };
  const query = useQuery(
    trpc.activity.report.queryOptions(
      { ...period, recipientsAfter: recipients.cursor, takenFromAfter: takenFrom.cursor },
      // Not refetched unasked: each refusal of another role would be one more audit row.
      { placeholderData: keepPreviousData, refetchOnWindowFocus: false },
    ),
  );

  return (
    <Page
      title="Staff activity"
      description="The value of what staff gave and took. Each figure leads to its audit rows."
      actions={
        hasWorldsFile &&
        worldId !== undefined && (
          <Link href={withPeriod("/activity", { from, to })} world={null} className={buttonClass()}>
            All worlds
          </Link>
        )
      }
    >
      <FilterBar>
        <TimeFilter label="From" value={from} onChange={(value) => change({ from: value })} />
        <TimeFilter label="To" value={to} onChange={(value) => change({ to: value })} />
        {RECENT_DAYS.map((days) => (
          <Button key={days} onClick={() => change({ from: startOfDays(days), to: null }, "push")}>
            {days === 1 ? "Today" : `${days} days`}
          </Button>
        ))}
        {from === null && <span className="text-muted">Showing {DEFAULT_DAYS} days.</span>}
      </FilterBar>
      <MissingWorlds missing={query.data?.missing ?? []} />
      <QueryView query={query}>
        {(activity) =>
          activity.members.length === 0 ? (
            <NothingDone {...activity} />
          ) : (
            <>
              <Totals activity={activity} />
              <Section title="Over time" description="Given above the line, and taken below it.">
                <ValueChart activity={activity} onPick={(picked) => change(picked, "push")} />
              </Section>
              <ByMember activity={activity} />
              <WhoApprovedWhom activity={activity} />
              <ByPlayer activity={activity} list="recipients" paging={recipients} />
              <ByPlayer activity={activity} list="takenFrom" paging={takenFrom} />
            </>
          )
        }
      </QueryView>
    </Page>
  );
}
