"use client";

import { useQuery } from "@tanstack/react-query";
import { api, LIVE, trpc } from "../frame/api";
import { ActionDialog } from "../ui/action-dialog";
import { plural } from "../ui/format";
import { Notice } from "../ui/notice";
import { ItemGroup } from "./item-groups";
import { priced, unitsIn, without } from "./plan";
import type { RestoreOptions } from "./restore-dialog";
import { TicketField } from "./ticket-field";

export function Reclaim({ first }: { first: RestoreOptions }) {
  const { deathId, playerName } = first;
  return (
    <ActionDialog
      permission="reclaim"
      label="Reclaim"
      danger
      title={`Reclaim ${playerName}'s restored items`}
      effect="As much as the player still holds of what was restored from this death is taken back and destroyed."
      blocked={first.reclaimable.length === 0}
      send={(action, field) => api.approvals.reclaim.mutate({ ...action, deathId, ticket: field("ticket") })}
      done={({ items }) => `Reclaimed ${plural(unitsIn(items), "item")} from ${playerName}.`}
    >
      <ReclaimPreview first={first} />
      <TicketField />
    </ActionDialog>
  );
}

function ReclaimPreview({ first }: { first: RestoreOptions }) {
  const { data = first } = useQuery(trpc.approvals.restoreOptions.queryOptions({ deathId: first.deathId }, LIVE));
  const { reclaimable, restored } = data;
  if (reclaimable.length === 0)
    return <Notice tone="warn">The player holds none of it, so there is nothing to take.</Notice>;
  const from = (test: (holding: string) => boolean) =>
    priced(
      reclaimable.filter((item) => test(item.from)),
      restored,
    );
  return (
    <section aria-label="Preview" className="flex flex-col gap-3.5 rounded-lg border bg-subtle p-3">
      <ItemGroup title="From the delivery" items={from((holding) => holding === "delivery")} />
      <ItemGroup title="From the inventory" items={from((holding) => holding === "inventory")} />
      <ItemGroup title="From equipment" items={from((holding) => holding !== "delivery" && holding !== "inventory")} />
      <ItemGroup title="No longer held" note="These can't be taken back." items={without(restored, reclaimable)} warn />
    </section>
  );
}
