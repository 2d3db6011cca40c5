import type { NamedItem } from "@sexton/reader";
import { byValue, itemKey } from "@sexton/sim";
import { formatNumber } from "../ui/format";
import { Item } from "../ui/item";
import { IdLink } from "../ui/links";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";

export const NO_TRANSACTION = "This entry is from format 1, which didn't record transactions, so it stands alone.";

export function TransactionLink({ id }: { id: number }) {
  return (
    <IdLink kind="transaction" id={String(id)}>
      #{id}
    </IdLink>
  );
}

export const WHEN: Column<{ timeMs: number; tick: number }> = {
  header: "When",
  width: 148,
  wrap: true,
  cell: ({ timeMs, tick }) => (
    <span className="inline-flex flex-col">
      <Time timeMs={timeMs} />
      <span className="text-muted text-xs">tick {formatNumber(tick)}</span>
    </span>
  ),
};

/** Every item, the most valuable first. */
export function ItemLines({ items }: { items: readonly NamedItem[] }) {
  return (
    <ul>
      {byValue(items).map((item) => (
        <li key={itemKey(item)}>
          <Item {...item} />
        </li>
      ))}
    </ul>
  );
}
