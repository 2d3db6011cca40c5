import type { CarriedItem, DeathPreview } from "@sexton/sim";
import type { Outputs } from "../server/root";
import { formatNumber, plural, ZONE_NAMES } from "../ui/format";
import { Item, totalValue } from "../ui/item";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import type { Setup } from "./use-setup";

export type OutcomeData = Outputs["lab"]["preview"]["outcome"];

interface OutcomeProps {
  outcome: OutcomeData;
  setup: Setup;
  itemsKeptOnDeath: number;
}

/** What the death would keep and drop, or why the rules refuse the set-up. */
export function Outcome({ outcome, setup, itemsKeptOnDeath }: OutcomeProps) {
  if (!outcome.ok) {
    return (
      <Section title="Preview">
        <Notice tone="bad">{outcome.message}</Notice>
      </Section>
    );
  }
  const place = `${ZONE_NAMES[outcome.zoneType]} · ${outcome.areaName ?? "unmapped land"}`;
  return (
    <Section title="Preview" description={setup.inDuel ? "In a duel" : place} flush>
      <div className="grid grid-cols-2 divide-x">
        <Share title="Kept" items={outcome.kept} />
        <Share title="Dropped" items={outcome.dropped} />
      </div>
      <p className="border-t bg-subtle px-4 py-2 text-muted text-xs">{ruleFor(outcome, itemsKeptOnDeath)}</p>
    </Section>
  );
}

function ruleFor({ zoneType }: DeathPreview, itemsKeptOnDeath: number): string {
  if (zoneType === "DUEL_ARENA") return "Nothing is lost in a duel or in the arena.";
  if (zoneType === "WILDERNESS") return "Nothing is kept in the wilderness. Everything falls to the ground at once.";
  return `A safe area keeps the ${plural(itemsKeptOnDeath, "unit")} of highest value, and holds the rest for the owner.`;
}

function Share({ title, items }: { title: string; items: CarriedItem[] }) {
  return (
    <div className="min-w-0 p-4">
      <div className="mb-2 flex items-baseline justify-between gap-3">
        <h3 className="font-medium">{title}</h3>
        <span className="font-medium tabular-nums">
          <span className="font-normal text-muted">worth </span>
          {formatNumber(totalValue(items))}
        </span>
      </div>
      <ul aria-label={title} className="flex flex-col gap-1">
        {items.map((item) => (
          <li key={item.itemId} className="wrap-anywhere flex justify-between gap-3">
            <Item {...item} />
            <span className="shrink-0 text-muted tabular-nums">{formatNumber(totalValue([item]))}</span>
          </li>
        ))}
      </ul>
      {items.length === 0 && <p className="text-muted">Nothing</p>}
    </div>
  );
}
