"use client";

import { MAX_STACK } from "@sexton/protocol";
import { totalValue } from "@sexton/sim";
import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { ActionDialog } from "../ui/action-dialog";
import type { Outputs } from "../ui/api";
import { api, trpc } from "../ui/api";
import { Button } from "../ui/button";
import { formatNumber } from "../ui/format";
import { Picker } from "../ui/picker";
import { TicketAndPayments } from "./earlier-payments";
import { Total } from "./item-groups";
import { QuantityRow, readQuantity } from "./quantity-row";

type Found = Outputs["approvals"]["searchItems"];
type Line = Found[number] & { text: string };

const itemOf = ({ text, ...item }: Line) => ({ ...item, quantity: readQuantity(text, MAX_STACK) ?? 0 });

export function CompensateButton({ playerId, playerName = playerId }: { playerId: string; playerName?: string }) {
  const [lines, setLines] = useState<Line[]>([]);
  const items = lines.map(itemOf);
  return (
    <ActionDialog
      permission="requestCompensation"
      label="Ask to compensate"
      title={`Compensate ${playerName}`}
      effect="For a loss with no death behind it. Once an admin other than you approves, new items are minted into the player's delivery."
      blocked={items.length === 0 || items.some(({ quantity }) => quantity === 0)}
      send={(action, field) => api.approvals.compensate.mutate({ ...action, playerId, items, ticket: field("ticket") })}
      done={({ id }) => {
        setLines([]);
        return `Compensation ${id} now waits for approval.`;
      }}
    >
      <ItemLines lines={lines} setLines={setLines} />
      <TicketAndPayments playerId={playerId} items={items} />
    </ActionDialog>
  );
}

function useItemChoices(query: string) {
  const found = useQuery(trpc.approvals.searchItems.queryOptions({ query }, { placeholderData: keepPreviousData }));
  return {
    choices: found.data?.map(({ itemId, name, value }) => ({
      id: itemId,
      label: name,
      note: `${itemId} · ${formatNumber(value)}`,
    })),
    fresh: found.isSuccess && !found.isPlaceholderData,
    error: found.error,
  };
}

function ItemLines({ lines, setLines }: { lines: Line[]; setLines: (lines: Line[]) => void }) {
  const queryClient = useQueryClient();

  function add(itemId: string) {
    const searches = queryClient.getQueriesData<Found>(trpc.approvals.searchItems.pathFilter());
    const item = searches.flatMap(([, found]) => found ?? []).find((found) => found.itemId === itemId);
    if (item && !lines.some((line) => line.itemId === itemId)) setLines([...lines, { ...item, text: "1" }]);
  }

  const addButton = (
    <Button size="small">
      <Plus />
      Add an item
    </Button>
  );
  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-center justify-between">
        <h3 className="font-medium">Items</h3>
        <Picker trigger={addButton} label="Item's name or id" useChoices={useItemChoices} onPick={add} />
      </div>
      {lines.length === 0 && <p className="rounded-md border border-dashed py-4 text-center text-muted">None yet.</p>}
      <ul aria-label="Items" className="empty:hidden">
        {lines.map((line) => (
          <ItemLine
            key={line.itemId}
            line={line}
            replace={(...next) => setLines(lines.flatMap((other) => (other === line ? next : other)))}
          />
        ))}
      </ul>
      {lines.length > 0 && <Total value={totalValue(lines.map(itemOf))} />}
    </div>
  );
}

function ItemLine({ line, replace }: { line: Line; replace: (...lines: Line[]) => void }) {
  const remove = (
    <Button variant="ghost" size="small" aria-label={`Remove ${line.name}`} onClick={() => replace()}>
      <X />
    </Button>
  );
  return (
    <QuantityRow
      itemName={line.name}
      text={line.text}
      most={MAX_STACK}
      onChange={(text) => replace({ ...line, text })}
      end={remove}
    >
      <span className="min-w-0 flex-1 wrap-anywhere" title={line.itemId}>
        <bdi>{line.name}</bdi> <span className="text-muted text-xs">{formatNumber(line.value)} each</span>
      </span>
    </QuantityRow>
  );
}
