"use client";

import { useQuery } from "@tanstack/react-query";
import { RefreshCw, Waypoints } from "lucide-react";
import { trpc } from "../../ui/api";
import { Button } from "../../ui/button";
import { FilterBar, TextFilter, TimeFilter } from "../../ui/filters";
import { formatNumber, formatTime, plural } from "../../ui/format";
import { Notice } from "../../ui/notice";
import { Page, Section, Stat, Stats } from "../../ui/page";
import { Empty, QueryView } from "../../ui/query-view";
import { useList } from "../../ui/use-list";
import { InWorld, MissingWorlds, useWorldId, WorldBadge } from "../../ui/worlds";
import { TransactionLink } from "../cells";
import { TRACE_START } from "../filters";
import { Diagram } from "./diagram";
import type { Trace } from "./layout";
import { Holders, OtherEnds, Steps } from "./tables";

function Limits({ trace: { ends, transactions, windowReadToMs, prunedBeforeMs } }: { trace: Trace }) {
  const warnings = [
    ends.some(({ state }) => state === "limit") &&
      `This trace stopped early, after ${plural(transactions, "transaction")}. Units marked "Not followed further" may have moved since. Trace a later step, or a shorter window, to go on.`,
    windowReadToMs !== null &&
      `This window holds too much. Only what left by ${formatTime(windowReadToMs)} is traced: start another from then.`,
    prunedBeforeMs !== null &&
      `History before ${formatTime(prunedBeforeMs)} has been pruned. From before then, only deaths and units with an id can be followed.`,
  ];
  return warnings.map(
    (warning) =>
      warning && (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ),
  );
}

function Findings({ trace }: { trace: Trace }) {
  const valueThat = (state: string) => trace.ends.reduce((sum, end) => sum + (end.state === state ? end.value : 0), 0);
  const hasCrossed = trace.flows.some(({ to }) => to.crossed);
  if (trace.items.length === 0) return <Empty icon={Waypoints} title="Nothing changed hands there" />;
  return (
    <>
      <Stats>
        <Stat
          label="Value traced"
          value={formatNumber(trace.value)}
          note={trace.victim && `From ${trace.victim.name}`}
        />
        <Stat
          label={hasCrossed ? "Still in some world" : "Still in the world"}
          value={formatNumber(valueThat("held"))}
        />
        <Stat label="Gone to the game" value={formatNumber(valueThat("gone"))} />
        {valueThat("between") > 0 && <Stat label="Between worlds" value={formatNumber(valueThat("between"))} />}
        {valueThat("unread") > 0 && <Stat label="In worlds not read" value={formatNumber(valueThat("unread"))} />}
        <Stat label="Transactions" value={formatNumber(trace.transactions)} />
      </Stats>
      {trace.items.some(({ instanceId }) => instanceId === undefined) && (
        <Notice>
          Units with an id are traced exactly. Others can't be told apart, so they are traced first in, first out: what
          a holder had before leaves first. That is a convention, not proof.
        </Notice>
      )}
      <div className="grid items-start gap-5 xl:grid-cols-2">
        <Section title="Flow" description="By value" flush>
          {trace.flows.length > 0 ? <Diagram trace={trace} /> : <Empty title="No step was followed" />}
        </Section>
        <div className="flex min-w-0 flex-col gap-5">
          <Holders trace={trace} />
          <OtherEnds trace={trace} />
        </div>
      </div>
      <Steps trace={trace} />
    </>
  );
}

export function TracePage() {
  const { filters: start, bind, clear } = useList(TRACE_START);
  const pageWorldId = useWorldId();
  const origin = start.origin !== undefined && <WorldBadge id={start.origin} />;
  const enabled = start.transaction !== undefined || (start.player !== undefined && start.from !== undefined);
  // A trace can take seconds, so it is run again only when that is asked for.
  const query = useQuery(trpc.ledger.trace.queryOptions(start, { enabled, refetchOnWindowFocus: false }));
  const again = enabled && (
    <Button onClick={() => query.refetch()}>
      <RefreshCw />
      Trace again
    </Button>
  );
  return (
    <Page title="Trace" description="Where items went, and who has them now." actions={again}>
      {start.transaction === undefined ? (
        <FilterBar>
          <TextFilter label="Player name or id" {...bind("player")} />
          <TimeFilter label="From" {...bind("from")} />
          <TimeFilter label="To" {...bind("to")} />
          {origin && <span className="text-muted">Starting in {origin}</span>}
        </FilterBar>
      ) : (
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <span>
            From transaction{" "}
            <InWorld id={start.origin ?? pageWorldId}>
              <TransactionLink id={start.transaction} />
            </InWorld>{" "}
            {origin}
          </span>
          <Button size="small" onClick={clear}>
            Start from a player instead
          </Button>
        </p>
      )}
      {enabled ? (
        <QueryView key={JSON.stringify(start)} query={query}>
          {(trace) => (
            <>
              <MissingWorlds missing={trace.missing} />
              <Limits trace={trace} />
              <Findings trace={trace} />
            </>
          )}
        </QueryView>
      ) : (
        <div className="card">
          <Empty icon={Waypoints} title="Choose where to start">
            Give a player and a time, to follow all that has left them since. Or open a transaction in the Ledger.
          </Empty>
        </div>
      )}
    </Page>
  );
}
