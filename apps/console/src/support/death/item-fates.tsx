import type { FateLine } from "@sexton/db/support";
import { valueColumn } from "../../live/cells";
import { formatNumber } from "../../ui/format";
import { totalValue } from "../../ui/item";
import { Section } from "../../ui/page";
import { Empty } from "../../ui/query-view";
import { type Column, Table } from "../../ui/table";
import { CAUSES, FateBadge, urgencyOf } from "../fates";
import { Who } from "../players";
import type { Death } from "./headlines";

const COLUMNS: Column<FateLine>[] = [
  { header: "Item", cell: ({ itemId, name }) => <bdi title={itemId}>{name}</bdi> },
  { header: "Quantity", width: 96, align: "right", cell: ({ quantity }) => formatNumber(quantity) },
  valueColumn((line) => [line]),
  {
    header: "Fate",
    width: 264,
    wrap: true,
    cell: ({ fate, by, cause }) => (
      <span className="text-muted">
        <FateBadge fate={fate} /> {cause && `(${CAUSES[cause]})`}
        {by && (
          <>
            by <Who player={by} />
          </>
        )}
      </span>
    ),
  },
];

/** Every item that was carried, with the missing ones first. */
export function ItemFates({ death: { lines } }: { death: Death }) {
  return (
    <Section
      title="Items"
      description={lines.length > 0 && `Worth ${formatNumber(totalValue(lines))} on the day`}
      flush
    >
      <Table
        label="Items and their fates"
        columns={COLUMNS}
        rows={lines.toSorted((a, b) => urgencyOf(a.fate) - urgencyOf(b.fate))}
        rowKey={({ itemId, fate, by, cause }) => JSON.stringify([itemId, fate, by?.playerId, cause])}
        empty={<Empty title="They carried nothing" />}
      />
    </Section>
  );
}
