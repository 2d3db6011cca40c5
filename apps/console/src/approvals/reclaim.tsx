"use client";

import { containerOf, countAlike, groupBy, type HoldingKind, isContainerKind, totalValue } from "@sexton/sim";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ActionDialog, TicketField } from "../ui/action-dialog";
import { api, LIVE, trpc } from "../ui/api";
import { SelectField } from "../ui/form";
import { formatNumber, formatTime } from "../ui/format";
import { Notice } from "../ui/notice";
import { ItemGroup } from "./item-groups";
import { type ListedItem, within, without } from "./plan";
import { allValid, ChoiceList, chosenOf, useLines } from "./restore-choices";
import type { RestoreOptions } from "./restore-dialog";

type Restore = RestoreOptions["restores"][number];

/** Asks to undo one of a death's restores, or part of it. */
export function Reclaim({ options: { deathId, playerId, playerName, restores } }: { options: RestoreOptions }) {
  const [chosenId, setChosenId] = useState<string>();
  const linesOf = useLines();
  const { data: now } = useQuery(trpc.approvals.restoreOptions.queryOptions({ deathId }, LIVE));
  const chosen = restores.find((each) => keyOf(each) === chosenId) ?? restores[0];
  if (!chosen) return null;
  // While the dialog is open its restores stay as they were, but what the player holds of them follows the world.
  const current = (now?.restores ?? restores).find((each) => keyOf(each) === keyOf(chosen));
  const restore = current ?? { ...chosen, reclaimable: [] };
  const held = within(restore.items, restore.reclaimable);
  const lines = linesOf(keyOf(restore), held, true);
  const items = chosenOf(lines);
  const { restoreId } = restore;
  return (
    <ActionDialog
      permission="reclaim"
      label="Reclaim"
      confirmLabel="Ask for approval"
      title={`Reclaim ${playerName}'s restored items`}
      effect="Once another admin approves, these are taken back and destroyed, minted copies first. Those count as taken again, so restoring them needs a new approval. The rest can be restored as lost items."
      blocked={items.length === 0 || !allValid(lines)}
      send={(action, field) =>
        api.approvals.reclaim.mutate({ ...action, deathId, restoreId, items, ticket: field("ticket") })
      }
      done={({ id }) => `Reclaim ${id} now waits for approval.`}
    >
      <SelectField
        name="restoreId"
        label="Restore to undo"
        value={keyOf(restore)}
        onChange={(event) => setChosenId(event.target.value)}
      >
        {restores.map((each) => (
          <option key={keyOf(each)} value={keyOf(each)}>
            {describeRestore(each)}
          </option>
        ))}
      </SelectField>
      <ChoiceList title="Take back" lines={lines} bulk />
      <Preview restore={restore} items={items} />
      <OwnUnits playerId={playerId} restore={restore} items={items} />
      <TicketField />
    </ActionDialog>
  );
}

const keyOf = ({ restoreId }: Restore) => restoreId ?? "first release";

function describeRestore({ restoreId, tick, timeMs, items, returnedFrom }: Restore): string {
  const when = timeMs === null ? `Tick ${formatNumber(tick)}` : formatTime(timeMs);
  const from = returnedFrom.length > 0 ? `, from ${returnedFrom.map(({ name }) => name).join(", ")}` : "";
  return `${restoreId === null ? "Before the upgrade" : when}: worth ${formatNumber(totalValue(items))}${from}`;
}

function Preview({ restore, items }: { restore: Restore; items: ListedItem[] }) {
  let left = items;
  const places = [...groupBy(restore.reclaimable, ({ from }) => placeOf(from))].map(([place, held]) => {
    const [before, after] = [left, without(left, held)];
    left = after;
    return { place, taken: without(before, after) };
  });
  const gone = without(restore.items, restore.reclaimable);
  return (
    <section aria-label="Preview" className="flex flex-col gap-3.5 rounded-lg border bg-subtle p-3 empty:hidden">
      {places.map(({ place, taken }) => (
        <ItemGroup key={place} title={`From ${place}`} items={taken} />
      ))}
      <ItemGroup
        title="No longer held"
        note="These can't be taken back."
        items={gone.filter(({ reachable }) => reachable)}
        warn
      />
      <ItemGroup
        title="Also in a later restore"
        note="Undo that one first, or confiscate these."
        items={gone.filter(({ reachable }) => !reachable)}
        warn
      />
    </section>
  );
}

/** Plain units can't be told apart, so those taken may be the player's own. */
function OwnUnits({ playerId, restore, items }: { playerId: string; restore: Restore; items: ListedItem[] }) {
  const itemIds = [...new Set(restore.items.map(({ itemId }) => itemId))];
  const query = useQuery(trpc.approvals.heldBefore.queryOptions({ playerId, itemIds, since: restore.since }));
  const plain = items.filter(({ instanceId }) => instanceId === undefined);
  if (query.isPending || plain.length === 0) return null;
  const before = query.data;
  if (!before)
    return (
      <Notice tone="warn">It isn't known what the player held before this restore, so these may be their own.</Notice>
    );
  const owned = plain.filter((item) => countAlike(before, item) > 0);
  if (owned.length === 0) return null;
  return (
    <Notice tone="warn">
      The player already held {owned.map((item) => `${formatNumber(countAlike(before, item))} ${item.name}`).join(", ")}{" "}
      before this restore, so the units taken may be their own.
    </Notice>
  );
}

function placeOf(holding: HoldingKind): string {
  if (holding === "delivery" || holding === "inventory") return `the ${holding}`;
  return isContainerKind(holding) ? `the ${containerOf(holding)}` : "equipment";
}
