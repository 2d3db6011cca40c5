"use client";

import { useQuery } from "@tanstack/react-query";
import { Download, Pause, Play, ScrollText } from "lucide-react";
import { createSerializer, parseAsBoolean, useQueryState } from "nuqs";
import { LIVE_LIST, type Outputs, trpc } from "../ui/api";
import { Button, buttonClass } from "../ui/button";
import { FilterBar, NoMatches, SelectFilter, TextFilter, TimeFilter } from "../ui/filters";
import { Link, useWorldHref } from "../ui/links";
import { Page } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import { useList } from "../ui/use-list";
import { useWorldColumns } from "../ui/world-columns";
import { MissingWorlds, useHasWorldsFile, useWorldId } from "../ui/worlds";
import { actionName } from "./action-names";
import { AUDIT_COLUMNS, entryKey } from "./columns";
import { ANY_STAFF, AUDIT_FILTERS, EXPORT_FILTERS } from "./filters";
import { HeadsDialog } from "./heads-dialog";

const OUTCOMES = [
  { value: "succeeded", label: "Succeeded" },
  { value: "failed", label: "Failed" },
] as const;

const withFilters = createSerializer(EXPORT_FILTERS);

/** A pasted link may filter by a value that no row has yet, which must still show as chosen. */
const including = (values: string[] = [], chosen?: string) => [...new Set(chosen ? [...values, chosen] : values)];

export function AuditPage() {
  const { filters, paging, bind, filtered, clear } = useList(AUDIT_FILTERS);
  const [follow, setFollow] = useQueryState("follow", parseAsBoolean.withDefault(true));
  const following = follow && paging.cursor === undefined;
  const refresh = following
    ? LIVE_LIST
    : { ...LIVE_LIST, refetchInterval: false as const, refetchOnWindowFocus: false };
  const query = useQuery(trpc.audit.entries.queryOptions({ ...filters, cursor: paging.cursor }, refresh));
  const { data: choices } = useQuery(trpc.audit.choices.queryOptions(undefined, { refetchInterval: 15_000 }));

  const [hrefIn, worldId, hasWorldsFile] = [useWorldHref(), useWorldId(), useHasWorldsFile()];
  const columns = useWorldColumns<Outputs["audit"]["entries"]["rows"][number]>(AUDIT_COLUMNS, {
    badge: worldId === undefined,
  });

  const actions = including(choices?.actions, filters.action)
    .map((value) => ({ value, label: actionName(value) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const actors = including([ANY_STAFF, ...(choices?.actors ?? [])], filters.actor).map((value) => ({
    value,
    label: value === ANY_STAFF ? "Staff only" : value,
  }));
  const approvers = including(choices?.actors, filters.approvedBy).map((value) => ({ value, label: value }));

  function toggleFollow() {
    paging.reset();
    void setFollow(!following);
  }

  const buttons = (
    <>
      {hasWorldsFile && worldId !== undefined && (
        <Link href={withFilters("/audit", filters)} world={null} className={buttonClass()}>
          All worlds
        </Link>
      )}
      <Button onClick={toggleFollow}>
        {following ? <Pause /> : <Play />}
        {following ? "Pause" : "Follow live"}
      </Button>
      <HeadsDialog />
      <a
        href={hrefIn(withFilters("/api/audit.csv", { ...filters, asOf: following ? null : query.data?.asOf }))}
        download
        className={buttonClass()}
      >
        <Download />
        Export CSV
      </a>
    </>
  );
  const none = <Empty icon={ScrollText} title="Nothing has been logged yet" />;
  return (
    <Page
      title="Audit log"
      description={following ? "Who did what, as it happens." : "Who did what. New rows are not being shown."}
      actions={buttons}
    >
      <FilterBar>
        <TextFilter label="Player name or id" {...bind("player")} />
        <SelectFilter label="Action" any="Any action" options={actions} {...bind("action")} />
        <SelectFilter label="Actor" any="Any actor" options={actors} {...bind("actor")} />
        <SelectFilter label="Outcome" any="Any outcome" options={OUTCOMES} {...bind("outcome")} />
        <TimeFilter label="From" {...bind("from")} />
        <TimeFilter label="To" {...bind("to")} />
        <SelectFilter label="Approved by" any="Any approver, or none" options={approvers} {...bind("approvedBy")} />
        {filters.givenTo !== undefined && (
          <div className="flex items-center gap-1.5 text-muted">
            Given to
            <TextFilter label="Given to (player id)" {...bind("givenTo")} />
          </div>
        )}
        <label className="flex h-8 items-center gap-1.5 px-1">
          <input
            type="checkbox"
            checked={filters.once ?? false}
            onChange={({ target }) => bind("once").onChange(target.checked || null)}
          />
          Each command once
        </label>
      </FilterBar>
      <MissingWorlds missing={query.data?.missing ?? []} />
      <div className="card overflow-hidden">
        <PagedTable
          label="Audit log"
          query={query}
          paging={paging}
          columns={columns}
          rowKey={entryKey}
          empty={filtered ? <NoMatches clear={clear} /> : none}
        />
      </div>
    </Page>
  );
}
