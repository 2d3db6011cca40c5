"use client";

import type { DeathWindow } from "@sexton/db/incidents";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { itemsOf } from "../approvals/plan";
import { TicketField } from "../approvals/ticket-field";
import { api, trpc } from "../frame/api";
import { useCan } from "../frame/status";
import { PlayerLink } from "../live/cells";
import type { Outputs } from "../server/root";
import { ActionDialog } from "../ui/action-dialog";
import { Badge, type Tone, ZoneBadge } from "../ui/badge";
import { formatNumber, plural } from "../ui/format";
import { ItemSummary } from "../ui/item";
import { IdLink } from "../ui/links";
import { Notice } from "../ui/notice";
import { Section, Stat, Stats } from "../ui/page";
import { PagedTable, type Paging } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";
import { describeWindow } from "./cells";
import type { Verdict } from "./preview";

type Preview = Outputs["incidents"]["preview"];

const VERDICTS: Record<Verdict, { label: string; tone: Tone }> = {
  restore: { label: "Included", tone: "good" },
  approval: { label: "Needs approval", tone: "warn" },
  nothing_lost: { label: "Nothing to restore", tone: "neutral" },
  open_request: { label: "Skip: open request", tone: "neutral" },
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
  // Not live: a window can hold thousands of deaths, and the start checks them all again.
  const input = { ...window, cursor: paging.cursor };
  const query = useQuery(
    trpc.incidents.preview.queryOptions(input, { placeholderData: keepPreviousData, refetchOnWindowFocus: false }),
  );
  const { data: preview, isPlaceholderData } = query;
  const canStart = useCan("restoreIncident");
  const start = canStart ? (
    preview && preview.totals.included > 0 && <Start preview={preview} outdated={isPlaceholderData} />
  ) : (
    <span className="text-muted">Only an admin can run this.</span>
  );
  return (
    <>
      {preview && preview.totals.deaths > 0 && <Totals preview={preview} />}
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
        note={`Deaths that take a player over ${formatNumber(threshold)} in 24 hours`}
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
  const router = useRouter();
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
      done={({ id }) => void router.push(`/incidents/${id}`)}
    >
      {totals.needingApproval > 0 && (
        <Notice tone="warn">
          {plural(totals.needingApproval, "death")} would take a player over the limit, and will wait for another admin.
        </Notice>
      )}
      <TicketField />
    </ActionDialog>
  );
}
