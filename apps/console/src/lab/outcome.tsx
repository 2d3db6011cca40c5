import type { CarriedItem, DeathPreview } from "@sexton/sim";
import { itemKey, totalValue } from "@sexton/sim";
import type { Outputs } from "../ui/api";
import { DeathRuleList } from "../ui/death-rules";
import { formatNumber, plural, ZONE_NAMES } from "../ui/format";
import { Item } from "../ui/item";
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
  const { kept, dropped, destroyed = [], rules } = outcome;
  const place = `${ZONE_NAMES[outcome.zoneType]} · ${outcome.areaName ?? "unmapped land"}`;
  return (
    <Section title="Preview" description={setup.inDuel ? "In a duel" : place} flush>
      <div className="grid max-sm:divide-y sm:grid-cols-2 sm:divide-x">
        <Share title="Kept" items={kept} />
        <Share title="Dropped" items={dropped} />
      </div>
      {destroyed.length > 0 && (
        <div className="border-t">
          <Share title="Destroyed" items={destroyed} />
        </div>
      )}
      {rules ? (
        <section aria-label="Rules that applied" className="border-t bg-subtle p-4">
          <DeathRuleList zoneType={outcome.zoneType} rules={rules} items={[...kept, ...dropped, ...destroyed]} />
        </section>
      ) : (
        <p className="border-t bg-subtle px-4 py-2 text-muted text-xs">{ruleFor(outcome, itemsKeptOnDeath)}</p>
      )}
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
          <li key={itemKey(item)} className="wrap-anywhere flex justify-between gap-3">
            <Item {...item} />
            <span className="shrink-0 text-muted tabular-nums">{formatNumber(totalValue([item]))}</span>
          </li>
        ))}
      </ul>
      {items.length === 0 && <p className="text-muted">Nothing</p>}
    </div>
  );
}
