"use client";

import { type CarriedItem, countUnits, type ItemStack } from "@sexton/sim";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/button";
import { formatNumber } from "../ui/format";
import { byValue } from "./item-groups";
import { type Losses, lostItems, planWithin, takenItems } from "./plan";
import { QuantityRow, readQuantity } from "./quantity-row";

interface Edit {
  ticked?: boolean;
  text?: string;
}

interface Line extends Required<Edit> {
  item: CarriedItem;
  /** Must go whole, and can't be changed. */
  fixed: boolean;
  edit: (change: Edit) => void;
}

/** Only the edits are kept, so a line that nobody has touched follows the world. */
function useLines(items: CarriedItem[], tickedAtFirst: boolean, isFixed: (itemId: string) => boolean): Line[] {
  const [edits, setEdits] = useState(new Map<string, Edit>());
  return byValue(items).map((item) => {
    const { itemId } = item;
    const fixed = isFixed(itemId);
    const { ticked = tickedAtFirst, text = formatNumber(item.quantity) } = (!fixed && edits.get(itemId)) || {};
    const edit = (change: Edit) => setEdits((all) => new Map(all).set(itemId, { ...all.get(itemId), ...change }));
    return { item, fixed, ticked, text, edit };
  });
}

function chosenOf(lines: Line[]): ItemStack[] {
  return lines.flatMap(({ item, ticked, text }) => {
    const quantity = ticked && readQuantity(text, item.quantity);
    return quantity ? [{ itemId: item.itemId, quantity }] : [];
  });
}

/** What is ticked of a death's lost and taken items, and what restoring that would do. */
export function useChoices(death: Losses) {
  const taken = useLines(takenItems(death), false, () => false);
  const toMint = chosenOf(taken);
  // A restore mints only after it has used up an item's lost units.
  const lost = useLines(lostItems(death), true, (itemId) => countUnits(toMint, itemId) > 0);
  const chosen = [...chosenOf(lost), ...toMint];
  const valid = chosen.length === [...lost, ...taken].filter(({ ticked }) => ticked).length;
  return { lost, taken, valid, plan: planWithin(death, chosen, toMint) };
}

interface ChoiceListProps {
  title: string;
  note?: ReactNode;
  lines: Line[];
  /** Offers to tick or untick every line at once. */
  bulk?: boolean;
}

export function ChoiceList({ title, note, lines, bulk }: ChoiceListProps) {
  if (lines.length === 0) return null;
  const all = lines.every(({ ticked }) => ticked);
  function tickAll() {
    for (const line of lines) line.edit({ ticked: !all });
  }
  return (
    <div>
      <div className="flex items-center justify-between">
        <h3 className="font-medium">{title}</h3>
        {bulk && lines.length > 1 && (
          <Button variant="ghost" size="small" className="-my-1" onClick={tickAll}>
            {all ? "Choose none" : "Choose all"}
          </Button>
        )}
      </div>
      {note && <p className="text-muted text-xs">{note}</p>}
      <ul aria-label={title} className="mt-1">
        {lines.map(({ item, ticked, text, fixed, edit }) => (
          <QuantityRow
            key={item.itemId}
            itemName={item.name}
            text={text}
            most={item.quantity}
            disabled={!ticked || fixed}
            onChange={(typed) => edit({ text: typed })}
            end={<span className="min-w-20 text-muted text-xs tabular-nums">of {formatNumber(item.quantity)}</span>}
          >
            <label className="flex min-w-0 flex-1 items-center gap-2 self-stretch">
              <input type="checkbox" checked={ticked} disabled={fixed} onChange={() => edit({ ticked: !ticked })} />
              <bdi className="truncate">{item.name}</bdi>
            </label>
          </QuantityRow>
        ))}
      </ul>
    </div>
  );
}
