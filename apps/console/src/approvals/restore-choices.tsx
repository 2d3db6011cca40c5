"use client";

import { byValue, type CarriedItem, countAlike, itemKey, priced, STANDING_FATES, withFate } from "@sexton/sim";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/button";
import { formatNumber } from "../ui/format";
import { Item } from "../ui/item";
import { type Losses, lostItems, planWithin, type Takings, takenItems, without } from "./plan";
import { QuantityRow, readQuantity } from "./quantity-row";

interface Edit {
  ticked?: boolean;
  text?: string;
}

export interface Line extends Required<Edit> {
  item: CarriedItem;
  /** Must go whole, and can't be changed. */
  fixed: boolean;
  edit: (change: Edit) => void;
}

type LinesOf = (
  list: string,
  items: readonly CarriedItem[],
  ticked: boolean,
  isFixed?: (item: CarriedItem) => boolean,
) => Line[];

/** Gives the lines of any named list. Only the edits are kept, so a line that nobody has touched follows the world. */
export function useLines(): LinesOf {
  const [edits, setEdits] = useState(new Map<string, Edit>());
  return (list, items, tickedAtFirst, isFixed) =>
    byValue(items).map((item) => {
      const key = JSON.stringify([list, itemKey(item)]);
      const fixed = isFixed?.(item) ?? false;
      const { ticked = tickedAtFirst, text = formatNumber(item.quantity) } = (!fixed && edits.get(key)) || {};
      const edit = (change: Edit) => setEdits((all) => new Map(all).set(key, { ...all.get(key), ...change }));
      return { item, fixed, ticked, text, edit };
    });
}

export const allValid = (lines: Line[]) => chosenOf(lines).length === lines.filter(({ ticked }) => ticked).length;

export function chosenOf(lines: Line[]): CarriedItem[] {
  return lines.flatMap(({ item, ticked, text }) => {
    const quantity = ticked && readQuantity(text, item.quantity);
    return quantity ? [{ ...item, quantity }] : [];
  });
}

/** What is ticked of a death's lost and taken items, and what restoring that would do. */
export function useChoices(death: Losses, returnable: Takings) {
  const linesOf = useLines();
  const fromTakers = returnable.map(({ playerId, items }) => ({
    playerId,
    lines: linesOf(`from ${playerId}`, priced(items, death.carried), false),
  }));
  const takings = fromTakers.map(({ playerId, lines }) => ({ playerId, items: chosenOf(lines) }));
  const toReturn = takings.flatMap(({ items }) => items);
  const taken = linesOf("taken", without(takenItems(death), toReturn), false);
  const toMint = chosenOf(taken);
  // A restore mints only after it has used up an item's lost units, and goes to a taker after those that still lie.
  const standing = withFate(death, ...STANDING_FATES);
  const isFixed = (item: CarriedItem) =>
    countAlike(toMint, item) > 0 || (countAlike(toReturn, item) > 0 && countAlike(standing, item) > 0);
  const lost = linesOf("lost", lostItems(death), true, isFixed);
  const valid = allValid([...lost, ...taken, ...fromTakers.flatMap(({ lines }) => lines)]);
  const plan = planWithin(death, [...chosenOf(lost), ...toReturn, ...toMint], toMint, takings);
  return { lost, taken, fromTakers, valid, plan };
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
        <h3 className="wrap-anywhere font-medium">{title}</h3>
        {bulk && lines.length > 1 && (
          <Button variant="ghost" size="small" className="-my-1" onClick={tickAll}>
            {all ? "Choose none" : "Choose all"}
          </Button>
        )}
      </div>
      {note && <p className="text-muted text-xs">{note}</p>}
      <ul aria-label={title} className="mt-1">
        {lines.map((line) => (
          <Choice key={itemKey(line.item)} {...line} />
        ))}
      </ul>
    </div>
  );
}

function Choice({ item, ticked, text, fixed, edit }: Line) {
  const label = (
    <label className="wrap-anywhere flex min-w-0 flex-1 items-center gap-2 self-stretch">
      <input
        type="checkbox"
        className="shrink-0"
        checked={ticked}
        disabled={fixed}
        onChange={() => edit({ ticked: !ticked })}
      />
      <Item {...item} itemId={undefined} quantity={undefined} />
    </label>
  );
  // A unit with an id is the only one of its kind, so there is no quantity to choose.
  if (item.instanceId !== undefined) return <li className="py-1">{label}</li>;
  return (
    <QuantityRow
      itemName={item.name}
      text={text}
      most={item.quantity}
      disabled={!ticked || fixed}
      onChange={(typed) => edit({ text: typed })}
      end={<span className="min-w-20 text-muted text-xs tabular-nums">of {formatNumber(item.quantity)}</span>}
    >
      {label}
    </QuantityRow>
  );
}
