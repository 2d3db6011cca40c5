import type { NamedItem } from "../server/world";
import { formatNumber } from "./format";

/** "Shark × 10". */
export function Item({ name, quantity }: { name: string; quantity?: number }) {
  return (
    <span>
      <bdi>{name}</bdi>
      {quantity !== undefined && quantity !== 1 && (
        <span className="whitespace-nowrap text-muted tabular-nums"> × {formatNumber(quantity)}</span>
      )}
    </span>
  );
}

export const totalValue = (items: readonly Pick<NamedItem, "quantity" | "value">[]) =>
  items.reduce((sum, item) => sum + item.quantity * item.value, 0);

/** The most valuable few of some items, on one line. Each item must be listed once. */
export function ItemSummary({ items, most = 2 }: { items: readonly NamedItem[]; most?: number }) {
  if (items.length === 0) return <span className="text-muted">Nothing</span>;
  const shown = items.toSorted((a, b) => totalValue([b]) - totalValue([a])).slice(0, most);
  return (
    <span>
      {shown.map((item, index) => (
        <span key={item.itemId}>
          {index > 0 && ", "}
          <Item {...item} />
        </span>
      ))}
      {items.length > most && <span className="text-muted">, +{items.length - most} more</span>}
    </span>
  );
}
