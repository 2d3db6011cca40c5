"use client";

import type { ItemStack } from "@sexton/protocol";
import type { NamedItem } from "@sexton/reader";
import { byValue, itemKey } from "@sexton/sim";
import { Tag } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { formatNumber } from "./format";
import { hrefOf, IdLink, Link } from "./links";

type Unit = Pick<ItemStack, "instanceId" | "data">;

/** `charges: 2500 · owner: "Ann"`. Numbers are not grouped or rounded, since they are the game's own. */
export function formatData(data: Unit["data"] = {}): string {
  const fields = Object.entries(data).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return fields.join(" · ") || "no data";
}

const UnitsHavePages = createContext(true);

/** For units that exist only in a simulation, and so have no page to link to. */
export function WithoutUnitPages({ children }: { children: ReactNode }) {
  return <UnitsHavePages value={false}>{children}</UnitsHavePages>;
}

/** The data and id of a unit that has its own, on a line of their own. Nothing for any other. */
export function UnitDetails({ instanceId, data }: Unit) {
  const hasPage = use(UnitsHavePages);
  if (instanceId === undefined) return null;
  return (
    <span className="wrap-anywhere block whitespace-normal font-normal text-muted text-xs">
      <bdi>{formatData(data)}</bdi> · id{" "}
      <span className="inline-block font-mono [&_a]:underline">
        {hasPage ? <IdLink kind="unit" id={instanceId} /> : <bdi>{instanceId}</bdi>}
      </span>
    </span>
  );
}

/** Stands for `UnitDetails` where there is no room for them. */
export function UnitMark({ instanceId, data }: Unit) {
  if (instanceId === undefined) return null;
  const label = `${formatData(data)} · id ${instanceId}`;
  return (
    <Tag role="img" aria-label={label} className="ml-1 inline size-3 text-accent">
      <title>{label}</title>
    </Tag>
  );
}

/** In the colour of the text, since some pages name hundreds of items. */
function ItemLink({ itemId, name }: { itemId: string; name: string }) {
  return (
    <Link href={hrefOf("item", itemId)} title={itemId} className="link text-inherit">
      <bdi>{name}</bdi>
    </Link>
  );
}

/** "Shark × 10". With `itemId` it links to the item's page, and `brief` keeps it to one line. */
export function Item({
  itemId,
  name,
  quantity,
  instanceId,
  data,
  brief,
}: Unit & { itemId?: string; name: string; quantity?: number; brief?: boolean }) {
  const Details = brief ? UnitMark : UnitDetails;
  return (
    <span>
      {itemId === undefined ? <bdi>{name}</bdi> : <ItemLink itemId={itemId} name={name} />}
      {quantity !== undefined && quantity !== 1 && (
        <span className="whitespace-nowrap text-muted tabular-nums"> × {formatNumber(quantity)}</span>
      )}
      <Details {...{ instanceId, data }} />
    </span>
  );
}

/** For a table that has the quantity in a column of its own. */
export function ItemName({ itemId, name, instanceId, data }: Omit<NamedItem, "quantity" | "value">) {
  return (
    <>
      <ItemLink itemId={itemId} name={name} />
      <UnitDetails {...{ instanceId, data }} />
    </>
  );
}

/** The first `most` of a list, and a button that shows the rest in place. It is null if there is no rest. */
function useFirstFew<Entry>(list: readonly Entry[], most: number, describeRest: (count: string) => string) {
  const [open, setOpen] = useState(false);
  const toggle = list.length > most && (
    <button type="button" aria-expanded={open} className="link font-normal" onClick={() => setOpen(!open)}>
      {open ? "show fewer" : describeRest(formatNumber(list.length - most))}
    </button>
  );
  return { shown: open ? list : list.slice(0, most), toggle: toggle || null };
}

/** The most valuable few of some items, with the rest a click away. Each item must be listed once. */
export function ItemSummary({ items, most = 2 }: { items: readonly NamedItem[]; most?: number }) {
  const { shown, toggle } = useFirstFew(byValue(items), most, (count) => `+${count} more`);
  if (items.length === 0) return <span className="text-muted">Nothing</span>;
  return (
    <span>
      {shown.map((item, index) => (
        <span key={itemKey(item)}>
          {index > 0 && ", "}
          <Item {...item} brief />
        </span>
      ))}
      {toggle && <>, {toggle}</>}
    </span>
  );
}

const MOST_UNITS = 20;

/** Goes below an `ItemSummary`, to spell out its units that have their own data. */
export function UnitList({ items }: { items: readonly NamedItem[] }) {
  const units = items.filter(({ instanceId }) => instanceId !== undefined);
  const { shown, toggle } = useFirstFew(units, MOST_UNITS, (count) => `and ${count} more with their own data`);
  return (
    <>
      {shown.map((unit) => (
        <span key={unit.instanceId} className="mt-0.5 block text-xs">
          {items.length > 1 ? <Item {...unit} /> : <UnitDetails {...unit} />}
        </span>
      ))}
      {toggle && <span className="block text-xs">{toggle}</span>}
    </>
  );
}
