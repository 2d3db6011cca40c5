import { byValue, itemKey, totalValue } from "@sexton/sim";
import type { Plan } from "@sexton/staff/requests";
import { formatNumber } from "../ui/format";
import { formatData, Item } from "../ui/item";
import { type ListedItem, valueOfPlan, withCopies, without } from "./plan";

interface ItemGroupProps {
  title: string;
  note?: string;
  items: readonly ListedItem[];
  warn?: boolean;
}

/** Items under a heading, the most valuable first. With no items it shows nothing. */
export function ItemGroup({ title, note, items, warn }: ItemGroupProps) {
  if (items.length === 0) return null;
  return (
    <div>
      <div className={`flex justify-between gap-3 font-medium ${warn ? "text-warn" : ""}`}>
        <span>{title}</span>
        <span className="shrink-0 tabular-nums">{formatNumber(totalValue(items))}</span>
      </div>
      {note && <p className="text-muted text-xs">{note}</p>}
      <ul aria-label={title} className="mt-1.5 flex flex-col gap-0.5 border-l-2 pl-2.5">
        {byValue(items).map((item) => (
          <li key={item.copyOf ?? itemKey(item)} className="flex justify-between gap-3">
            <span className="wrap-anywhere">
              <Item {...item} />
              <CopyNote {...item} />
            </span>
            <span className="shrink-0 text-muted tabular-nums">{formatNumber(totalValue([item]))}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function CopyNote({ copyOf, instanceId, data }: ListedItem) {
  if (copyOf === undefined) return null;
  return (
    <span className="block text-muted text-xs">
      {instanceId === undefined && <bdi className="block">{formatData(data)} · gets a new id</bdi>}A copy of{" "}
      <bdi className="inline-block select-all font-mono">{copyOf}</bdi>
    </span>
  );
}

export function Total({ value }: { value: number }) {
  return (
    <p className="flex justify-between gap-3 border-t pt-2.5 font-semibold">
      <span>Total value</span>
      <span className="tabular-nums">{formatNumber(value)}</span>
    </p>
  );
}

export type Named = { playerId: string; name: string };

export const nameIn = (players: readonly Named[], playerId: string) =>
  players.find((player) => player.playerId === playerId)?.name ?? playerId;

/** `holders` names those from whom the plan takes. */
export function PlanView({ plan, holders, compensation }: { plan: Plan; holders: Named[]; compensation?: boolean }) {
  const { takers = [], refused = [] } = plan;
  const mintedNote = compensation ? "New items, with no death behind them." : "Copies. Whoever took them keeps theirs.";
  const standing = without(
    plan.moved,
    takers.flatMap(({ items }) => items),
  );
  return (
    <div className="wrap-anywhere flex flex-col gap-3.5">
      <ItemGroup title="Moved" note="From the lock, the gravestone or the ground." items={standing} />
      {takers.map(({ playerId, items }) => (
        <ItemGroup
          key={playerId}
          title={`From ${nameIn(holders, playerId)}`}
          note={plan.destroys ? "Taken and destroyed." : "Taken and returned. Nothing is minted for these."}
          items={items}
        />
      ))}
      <ItemGroup title="Recreated" note="In place of items that were destroyed." items={plan.recreated} />
      <ItemGroup title="Minted" note={mintedNote} items={withCopies(plan.minted, plan)} warn />
      <Total value={valueOfPlan(plan)} />
      {refused.map(({ playerId, items, message }) => (
        <ItemGroup
          key={playerId}
          title={`Not taken from ${nameIn(holders, playerId)}`}
          note={`${message}.`}
          items={items}
          warn
        />
      ))}
    </div>
  );
}
