import type { FateLine } from "@sexton/reader";
import { totalValue } from "@sexton/sim";
import { valueColumn } from "../../live/cells";
import { DeathRuleList } from "../../ui/death-rules";
import { formatNumber } from "../../ui/format";
import { ItemName } from "../../ui/item";
import { Section } from "../../ui/page";
import { Empty } from "../../ui/query-view";
import { type Column, Table } from "../../ui/table";
import { CAUSES, FateBadge, urgencyOf } from "../fates";
import { Who } from "../players";
import type { Death } from "./headlines";

/** Those of units that someone had taken are followed by that player. */
const HOW: Record<NonNullable<FateLine["how"]>, string> = {
  delivered: "at an offline respawn or a cleared lock",
  moved: "(moved)",
  recreated: "(recreated)",
  returned: "moved back from",
  minted: "minted; the original was taken by",
};

const COLUMNS: Column<FateLine>[] = [
  { header: "Item", wrap: true, cell: (line) => <ItemName {...line} /> },
  { header: "Quantity", width: 124, align: "right", cell: ({ quantity }) => formatNumber(quantity) },
  valueColumn((line) => [line]),
  {
    header: "Fate",
    wrap: true,
    cell: ({ fate, how, by, cause, copyOf }) => (
      <span className="text-muted">
        <FateBadge fate={fate} /> {cause && `(${CAUSES[cause]})`}
        {how ? HOW[how] : by && "by"} {by && <Who player={by} />}
        {copyOf && (
          <span className="block text-xs">
            a copy of <bdi className="font-mono">{copyOf}</bdi>
          </span>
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
        rowKey={({ itemId, instanceId, fate, how, by, cause }) =>
          JSON.stringify([itemId, instanceId, fate, how, by?.playerId, cause])
        }
        empty={<Empty title="They carried nothing" />}
      />
    </Section>
  );
}

export function RulesApplied({ death: { zoneType, rules, lines } }: { death: Death }) {
  if (lines.length === 0) return null;
  return (
    <Section title="Rules that applied">
      <DeathRuleList zoneType={zoneType} rules={rules} items={lines} />
    </Section>
  );
}
