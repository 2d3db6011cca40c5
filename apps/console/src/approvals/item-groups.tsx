import type { Plan } from "@sexton/db/staff/desk";
import type { CarriedItem } from "@sexton/sim";
import { formatNumber } from "../ui/format";
import { Item, totalValue } from "../ui/item";
import { valueOfPlan } from "./plan";

interface ItemGroupProps {
  title: string;
  note?: string;
  items: readonly CarriedItem[];
  warn?: boolean;
}

/** Items under a heading, the most valuable first. With no items it shows nothing. */
export function ItemGroup({ title, note, items, warn }: ItemGroupProps) {
  if (items.length === 0) return null;
  return (
    <div>
      <div className={`flex justify-between gap-3 font-medium ${warn ? "text-warn" : ""}`}>
        <span>{title}</span>
        <span className="tabular-nums">{formatNumber(totalValue(items))}</span>
      </div>
      {note && <p className="text-muted text-xs">{note}</p>}
      <ul aria-label={title} className="mt-1.5 flex flex-col gap-0.5 border-l-2 pl-2.5">
        {byValue(items).map((item) => (
          <li key={item.itemId} className="flex justify-between gap-3">
            <span className="wrap-anywhere">
              <Item {...item} />
            </span>
            <span className="text-muted tabular-nums">{formatNumber(totalValue([item]))}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

export const byValue = (items: readonly CarriedItem[]) => items.toSorted((a, b) => totalValue([b]) - totalValue([a]));

export function Total({ value }: { value: number }) {
  return (
    <p className="flex justify-between gap-3 border-t pt-2.5 font-semibold">
      <span>Total value</span>
      <span className="tabular-nums">{formatNumber(value)}</span>
    </p>
  );
}

export function PlanView({ plan, compensation }: { plan: Plan; compensation?: boolean }) {
  const mintedNote = compensation ? "New items, with no death behind them." : "Copies. Whoever took them keeps theirs.";
  return (
    <div className="flex flex-col gap-3.5">
      <ItemGroup title="Moved" note="From the lock, the gravestone or the ground." items={plan.moved} />
      <ItemGroup title="Recreated" note="In place of items that were destroyed." items={plan.recreated} />
      <ItemGroup title="Minted" note={mintedNote} items={plan.minted} warn />
      <Total value={valueOfPlan(plan)} />
    </div>
  );
}
