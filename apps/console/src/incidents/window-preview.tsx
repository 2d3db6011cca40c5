"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { itemsOf } from "../approvals/plan";
import { PlayerLink } from "../live/cells";
import { ActionDialog, TicketField } from "../ui/action-dialog";
import type { Outputs } from "../ui/api";
import { api, LIVE, trpc } from "../ui/api";
import { Badge, type Tone, ZoneBadge } from "../ui/badge";
import { formatNumber, plural } from "../ui/format";
import { ItemSummary } from "../ui/item";
import { IdLink, useGo } from "../ui/links";
import { Notice } from "../ui/notice";
import { Section, Stat, Stats } from "../ui/page";
import { PagedTable, type Paging } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import { useCan } from "../ui/status";
import { Steady } from "../ui/steady";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";
import { useHasWorldsFile } from "../ui/worlds";
import { describeWindow } from "./cells";
import type { DeathWindow, Verdict } from "./preview";

type Preview = Outputs["incidents"]["preview"];

const REFRESH_MS_PER_DEATH = 6;

const VERDICTS: Record<Verdict, { label: string; tone: Tone }> = {
  restore: { label: "Included", tone: "good" },
  approval: { label: "Needs approval", tone: "warn" },
  nothing_lost: { label: "Nothing to restore", tone: "neutral" },
  open_request: { label: "Skip: open request", tone: "neutral" },
  rejected: { label: "Skip: rejected", tone: "neutral" },
  reclaimed: { label: "Skip: reclaimed", tone: "neutral" },
};

const COLUMNS: Column<Preview["rows"][number]>[] = [
  { header: "Death", width: 116, cell: ({ deathId }) => <IdLink kind="death" id={deathId} /> },
  { header: "Player", cell: (death) => <PlayerLink {...death} /> },
  { header: "Died", width: 130, secondary: true, cell: ({ timeMs }) => <Time timeMs={timeMs} /> },
  { header: "Zone", width: 116, cell: ({ zoneType }) => <ZoneBadge zoneType={zoneType} /> },
  { header: "Items", secondary: true, cell: ({ plan }) => <ItemSummary items={itemsOf(plan)} most={1} /> },
  {
    header: "Plan",
    width: 150,
    cell: ({ verdict }) => <Badge tone={VERDICTS[verdict].tone}>{VERDICTS[verdict].label}</Badge>,
  },
  { header: "Value", width: 120, align: "right", cell: ({ value }) => formatNumber(value) },
];

export function WindowPreview({ window, paging }: { window: DeathWindow; paging: Paging }) {
  // Slowly, since a window can hold thousands of deaths. Those of a closed window still change, as piles are looted.
  const input = { ...window, cursor: paging.cursor };
  const query = useQuery(
    trpc.incidents.preview.queryOptions(input, {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => Math.max(LIVE.refetchInterval, (state.data?.total ?? 0) * REFRESH_MS_PER_DEATH),
    }),
  );
  const { data: preview, isPlaceholderData } = query;
  const canStart = useCan("restoreIncident");
  const start = canStart ? (
    <Steady value={preview}>
      {(shown) => shown && shown.totals.included > 0 && <Start preview={shown} outdated={isPlaceholderData} />}
    </Steady>
  ) : (
    <span className="text-muted">Only an admin can run this.</span>
  );
  return (
    <>
      {preview && preview.totals.deaths > 0 && <Totals preview={preview} />}
      {preview && preview.totals.rejected > 0 && (
        <Notice>
          This leaves out {plural(preview.totals.rejected, "death")} for which an admin rejected a request. Each death's
          page has the reason.
        </Notice>
      )}
      <Section title="Deaths in this window" description="Test deaths are left out." actions={start} flush>
        <PagedTable
          label="Deaths in this window"
          query={query}
          paging={paging}
          columns={COLUMNS}
          rowKey={({ deathId }) => deathId}
          empty={<Empty title="No one died in this window" />}
        />
      </Section>
    </>
  );
}

function Totals({ preview: { totals, threshold } }: { preview: Preview }) {
  const orRetired = useHasWorldsFile() ? ", and a retired copy's" : "";
  return (
    <Stats>
      <Stat
        label="Deaths to restore"
        value={formatNumber(totals.included)}
        note={`Of ${formatNumber(totals.deaths)} in the window, for ${plural(totals.players, "player")}`}
      />
      <Stat
        label="Value to restore"
        value={formatNumber(totals.value)}
        note={`${formatNumber(totals.movedValue)} moved, ${formatNumber(totals.recreatedValue)} recreated`}
      />
      <Stat
        label="Need approval"
        value={formatNumber(totals.needingApproval)}
        note={`Deaths that take a player over ${formatNumber(threshold)} in 24 hours${orRetired}`}
      />
      <Stat
        label="Taken by others"
        value={formatNumber(totals.takenValue)}
        note="Value left out, since an incident never mints"
      />
    </Stats>
  );
}

function Start({ preview, outdated }: { preview: Preview; outdated: boolean }) {
  const go = useGo();
  const orRetired = useHasWorldsFile() && " or restore a retired copy";
  const { window, totals } = preview;
  const seen = { deaths: totals.included, value: totals.value };
  const deaths = plural(totals.included, "death");
  return (
    <ActionDialog
      permission="restoreIncident"
      label={`Restore ${deaths}`}
      variant="primary"
      title={`Restore ${deaths}`}
      effect={`Items worth ${formatNumber(totals.value)} go back to ${plural(totals.players, "player")} who died from ${describeWindow(window)}. It runs by itself, so you can leave the page.`}
      blocked={outdated}
      send={(action, field) => api.incidents.start.mutate({ ...action, ...window, seen, ticket: field("ticket") })}
      done={({ id }) => void go(`/incidents/${id}`)}
    >
      {totals.needingApproval > 0 && (
        <Notice tone="warn">
          {plural(totals.needingApproval, "death")} would take a player over the limit{orRetired}, and will wait for
          another admin.
        </Notice>
      )}
      <TicketField />
    </ActionDialog>
  );
}
