import type { FateKind, ItemStack, WorldEvent } from "@sexton/protocol";
import { itemKey, type Moment, totalItems } from "@sexton/sim";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Badge } from "../ui/badge";
import { formatNumber, plural } from "../ui/format";
import { Item } from "../ui/item";

type NameOf = (itemId: string) => string;

/** Where everything is once a tick is over, and the events that the tick sent. */
export function MomentDetail({ moment, nameOf }: { moment: Moment; nameOf: NameOf }) {
  const { player, lock, gravestone, pile, fates, events } = moment;
  const list = (items: ItemStack[], heading?: string) => <Items items={items} heading={heading} nameOf={nameOf} />;
  const withFate = (kind: FateKind) => fates.filter(({ fate }) => fate === kind);
  return (
    <>
      <div className="grid @2xl:grid-cols-4 grid-cols-2 gap-px border-b bg-line">
        <Place title="Player" state={`${player.dead ? "Dead" : "Alive"}, ${player.online ? "online" : "logged out"}`}>
          {list([...Object.values(player.equipment), ...player.inventory])}
          {Object.entries(player.containers ?? {}).map(([name, items]) => (
            <Items key={name} items={items} heading={`In the ${name}`} nameOf={nameOf} />
          ))}
          {list(player.delivery, "In the delivery")}
        </Place>
        <Place title="Lock" state={lock ? "Open" : "None"}>
          {lock && player.dead && list(lock.keptItems, "To be kept")}
          {list(withFate("locked"), "To be dropped")}
        </Place>
        <Place title="Gravestone" state={gravestone ? `Until tick ${formatNumber(gravestone.expiresAtTick)}` : "None"}>
          {list(gravestone?.items ?? [])}
        </Place>
        <Place title="Pile" state={describePile(pile)}>
          {list(pile.items)}
          {list(withFate("destroyed"), "Destroyed, and restorable")}
        </Place>
      </div>
      <h3 className="px-4 pt-3 pb-1 font-medium">{plural(events.length, "event")}</h3>
      <ul aria-label="Events" className="px-2 pb-2">
        {events.map((event) => (
          <EventRow key={event.seq} event={event} nameOf={nameOf} />
        ))}
      </ul>
    </>
  );
}

function describePile({ items }: Moment["pile"]): string {
  if (items.length === 0) return "None";
  const ownerId = items.find((stack) => stack.lootProtectionTick !== undefined)?.droppedBy;
  return `${plural(items.length, "stack")}, ${ownerId === undefined ? "public" : `only for ${ownerId}`}`;
}

function Place({ title, state, children }: { title: string; state: string; children: ReactNode }) {
  const titleId = useId();
  return (
    <section aria-labelledby={titleId} className="wrap-anywhere flex min-h-36 flex-col gap-2 bg-surface p-4">
      <div>
        <h3 id={titleId} className="font-medium">
          {title}
        </h3>
        <p className="text-muted">{state}</p>
      </div>
      {children}
    </section>
  );
}

function Items({ items, heading, nameOf }: { items: ItemStack[]; heading?: string; nameOf: NameOf }) {
  if (items.length === 0) return null;
  return (
    <div>
      {heading && <p className="text-muted text-xs">{heading}</p>}
      <ul>
        {totalItems(items).map((item) => (
          <li key={itemKey(item)}>
            <Item {...item} name={nameOf(item.itemId)} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function stackIn(event: WorldEvent): ItemStack | undefined {
  if (event.type === "ITEM_DESPAWNED") return { itemId: event.itemType, quantity: event.quantity };
  return "itemId" in event ? event : undefined;
}

function EventRow({ event, nameOf }: { event: WorldEvent; nameOf: NameOf }) {
  const stack = stackIn(event);
  return (
    <li>
      <details className="group">
        <summary className="flex min-h-7 cursor-pointer flex-wrap items-center gap-x-2 rounded-md px-2 hover:bg-subtle">
          <ChevronRight className="size-3.5 shrink-0 text-muted group-open:rotate-90" />
          <code className="text-xs">{event.type}</code>
          <span className="grow wrap-anywhere text-muted">
            {stack && <Item name={nameOf(stack.itemId)} quantity={stack.quantity} />}
          </span>
          <Badge tone={event.audience === "player" ? "accent" : "neutral"}>
            <bdi className="wrap-anywhere whitespace-normal">to {event.to ?? event.audience}</bdi>
          </Badge>
        </summary>
        <pre className="wrap-anywhere mx-2 my-1 whitespace-pre-wrap rounded-md bg-subtle p-3 text-xs">
          {JSON.stringify(event, null, 2)}
        </pre>
      </details>
    </li>
  );
}
