import type { Outputs } from "../../server/root";
import type { NamedItem } from "../../server/world";
import { formatNumber } from "../../ui/format";
import { Item, totalValue } from "../../ui/item";
import { Section } from "../../ui/page";
import { stepsToDelivery } from "../players";

export type Player = Outputs["support"]["player"];

interface HoldingProps {
  title: string;
  description?: string;
  notice?: string;
  items: (NamedItem & { slot?: string })[];
  none?: string;
}

function Holding({ title, description, notice, items, none }: HoldingProps) {
  const worth = items.length > 0 && (
    <span className="text-muted tabular-nums">Worth {formatNumber(totalValue(items))}</span>
  );
  return (
    <Section title={title} description={description} actions={worth} flush>
      {notice && <p className="bg-warn/10 px-4 py-2 text-warn">{notice}</p>}
      {items.length === 0 ? (
        <p className="px-4 py-3 text-muted">{none}</p>
      ) : (
        <ul className="px-4 py-2">
          {items.map((item) => (
            <li key={item.slot ?? item.itemId} className="flex gap-3 py-1">
              {item.slot && <span className="w-13 shrink-0 text-muted capitalize">{item.slot}</span>}
              <span className="wrap-anywhere flex-1" title={item.itemId}>
                <Item {...item} />
              </span>
              <span className="text-muted tabular-nums">{formatNumber(totalValue([item]))}</span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

export function Inventory({ player: { inventory, slotsUsed, slots } }: { player: Player }) {
  return <Holding title="Inventory" description={`${slotsUsed} of ${slots} slots`} items={inventory} none="Empty." />;
}

export function Equipment({ player }: { player: Player }) {
  return <Holding title="Equipment" items={player.equipment} none="Wearing nothing." />;
}

export function Delivery({ player: { delivery, deliveryHolds } }: { player: Player }) {
  const notice = delivery.length > 0 ? `Waiting for them to ${stepsToDelivery(deliveryHolds)}.` : undefined;
  return <Holding title="Pending delivery" notice={notice} items={delivery} none="Nothing is owed." />;
}
