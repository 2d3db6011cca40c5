"use client";

import { useQuery } from "@tanstack/react-query";
import { LIVE, type Outputs, trpc } from "../ui/api";
import { IdLink } from "../ui/links";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { type Column, Table } from "../ui/table";
import { Time } from "../ui/time";
import { useHasWorldsFile, WorldBadge } from "../ui/worlds";

function usePendingErasures(playerId?: string) {
  const options = { ...LIVE, enabled: useHasWorldsFile() };
  return useQuery(trpc.personal.pendingErasures.queryOptions({ playerId }, options)).data ?? [];
}

export function PendingErasure({ playerId }: { playerId: string }) {
  const pending = usePendingErasures(playerId);
  if (pending.length === 0) return null;
  return (
    <Notice tone="warn">
      <p className="font-medium">This player is not yet erased in every world. The console keeps trying.</p>
      <ul>
        {pending.map(({ id, worldId, why }) => (
          <li key={id}>
            {worldId}: {why}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

const COLUMNS: Column<Outputs["personal"]["pendingErasures"][number]>[] = [
  { header: "Player", width: 150, cell: (order) => <IdLink kind="player" id={order.playerId} world={order.worldId} /> },
  { header: "World", width: 110, cell: ({ worldId }) => <WorldBadge id={worldId} /> },
  { header: "Why", wrap: true, cell: ({ why }) => why },
  { header: "Asked by", width: 130, cell: ({ orderedBy }) => <bdi>{orderedBy}</bdi> },
  { header: "Asked", width: 130, secondary: true, cell: ({ orderedAtMs }) => <Time timeMs={orderedAtMs} /> },
];

/** Nothing, if there are none. */
export function PendingErasures() {
  const pending = usePendingErasures();
  if (pending.length === 0) return null;
  const title = "Erasures under way";
  return (
    <Section title={title} description="The console tries each again until its world has done it." flush>
      <Table label={title} columns={COLUMNS} rows={pending} rowKey={({ id }) => id} />
    </Section>
  );
}
