import type { NamedItem } from "@sexton/reader";
import { itemKey, totalValue } from "@sexton/sim";
import type { Outputs } from "../../ui/api";
import { formatNumber } from "../../ui/format";
import { Item, UnitDetails, UnitMark } from "../../ui/item";
import { Section } from "../../ui/page";
import { stepsToDelivery } from "../players";

export type Player = Outputs["support"]["player"];

export function Worth({ value }: { value: number }) {
  return <span className="text-muted tabular-nums">Worth {formatNumber(value)}</span>;
}

interface HoldingProps {
  title: string;
  notice?: string;
  items: (NamedItem & { slot?: string })[];
  none: string;
}

function Holding({ title, notice, items, none }: HoldingProps) {
  return (
    <Section title={title} actions={items.length > 0 && <Worth value={totalValue(items)} />} flush>
      {notice && <p className="bg-warn/10 px-4 py-2 text-warn">{notice}</p>}
      {items.length === 0 ? (
        <p className="px-4 py-3 text-muted">{none}</p>
      ) : (
        <ul className="px-4 py-2">
          {items.map((item) => (
            <li key={item.slot ?? itemKey(item)} className="flex gap-3 py-1">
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

const GRID_COLUMNS = 4;
/** A larger inventory is drawn only as far as its last item. */
const SLOTS_ALWAYS_DRAWN = 40;

function Slot({ slot, item, pastEnd }: { slot: number; item: NamedItem | undefined; pastEnd: boolean }) {
  const look = item ? `border-edge ${pastEnd ? "bg-warn/10" : "bg-surface"}` : pastEnd ? "invisible" : "bg-subtle";
  return (
    <li
      title={item && `${item.itemId}, worth ${formatNumber(totalValue([item]))}`}
      className={`flex min-h-12 min-w-0 flex-col rounded-md border px-1.5 py-1 text-[11px] leading-3.5 ${look}`}
    >
      <span className="flex items-center justify-between text-[10px] text-muted tabular-nums">
        <span>
          <span className="sr-only">Slot </span>
          {slot}
        </span>
        {item && <UnitMark {...item} />}
      </span>
      {item ? <bdi className="wrap-anywhere font-medium">{item.name}</bdi> : <span className="sr-only">Empty</span>}
      {item && item.quantity > 1 && (
        <span className="wrap-anywhere text-[10px] text-muted tracking-tighter">
          <span className="sr-only">× </span>
          {formatNumber(item.quantity)}
        </span>
      )}
    </li>
  );
}

export function Inventory({ player: { inventory, slots } }: { player: Player }) {
  const bySlot = new Map(inventory.map((item) => [item.slot, item]));
  const lastUsed = Math.max(-1, ...bySlot.keys());
  const rowsUsed = Math.ceil((lastUsed + 1) / GRID_COLUMNS);
  const drawn = Math.max(lastUsed + 1, Math.min(slots, Math.max(SLOTS_ALWAYS_DRAWN, rowsUsed * GRID_COLUMNS)));
  const units = inventory.filter(({ instanceId }) => instanceId !== undefined).sort((a, b) => a.slot - b.slot);
  const worth = inventory.length > 0 && <Worth value={totalValue(inventory)} />;
  return (
    <Section
      title="Inventory"
      className="md:max-xl:col-span-2"
      description={`${inventory.length} of ${formatNumber(slots)} slots`}
      actions={worth}
      flush
    >
      {lastUsed >= slots && (
        <p className="bg-warn/10 px-4 py-2 text-warn">
          The inventory has shrunk. What lies past its end is still theirs.
        </p>
      )}
      <ol
        aria-label="Slots"
        className="grid gap-1 p-2"
        style={{ gridTemplateColumns: `repeat(${GRID_COLUMNS}, minmax(0, 1fr))` }}
      >
        {[...Array(drawn).keys()].map((slot) => (
          <Slot key={slot} slot={slot} item={bySlot.get(slot)} pastEnd={slot >= slots} />
        ))}
      </ol>
      {drawn < slots && <p className="px-4 pb-2 text-muted text-xs">The slots from {drawn} on are empty.</p>}
      {units.length > 0 && (
        <ul aria-label="Units with their own data" className="border-t px-4 py-2">
          {units.map((unit) => (
            <li key={unit.slot} className="py-1">
              <bdi>{unit.name}</bdi> <span className="text-muted">in slot {unit.slot}</span>
              <UnitDetails {...unit} />
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

export function Equipment({ player }: { player: Player }) {
  return <Holding title="Equipment" items={player.equipment} none="Wearing nothing." />;
}

export function Delivery({ player: { delivery, deliveryHolds, travel } }: { player: Player }) {
  const wait = travel?.awayTo ? "to be sent after them" : `for them to ${stepsToDelivery(deliveryHolds)}`;
  const notice = delivery.length > 0 ? `Waiting ${wait}.` : undefined;
  return <Holding title="Pending delivery" notice={notice} items={delivery} none="Nothing is owed." />;
}
