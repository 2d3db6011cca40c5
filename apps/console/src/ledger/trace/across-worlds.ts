// One trace through many worlds: units that leave one are followed on from their arrival in the next.
import { askWorlds, type FleetWorld, type MissingWorld } from "@sexton/fleet";
import type { Answers, NamedItem, NamedPlace, Questions } from "@sexton/reader";
import { groupBy, itemKey } from "@sexton/sim";

/** One world's part of a trace. */
type Leg = Omit<Answers["ledger"]["traceArrivals"], "landings">;
type LegEnd = Leg["ends"][number];

export type WorldPlace = NamedPlace & { worldId: string };

interface End extends Omit<LegEnd, "place" | "state" | "runs"> {
  place: WorldPlace;
  /** `between`: no arrival is recorded. `unread`: they went to a world that couldn't be asked. */
  state: Exclude<LegEnd["state"], "crossed"> | "between" | "unread";
}

interface Flow extends Omit<Leg["flows"][number], "from" | "to"> {
  /** The world of its transactions. */
  worldId: string;
  from: WorldPlace;
  to: WorldPlace;
}

/** Units that left a world, and what to ask `toWorld` about them. */
interface Departure {
  end: Omit<End, "state">;
  toWorld: string;
  arrival: Questions["ledger"]["traceArrivals"][number];
}

const MOST_HOPS = 50;
const BUDGET_MS = 10_000;
/** A world may spend 3 s on its part. */
const PATIENCE_MS = 5000;

function addItems(one: NamedItem[], other: NamedItem[]): NamedItem[] {
  return [...groupBy([...one, ...other], itemKey).values()].flatMap(([first, ...rest]) =>
    first ? { ...first, quantity: rest.reduce((sum, { quantity }) => sum + quantity, first.quantity) } : [],
  );
}

const addIfKnown = (one: NamedItem[] | null, other: NamedItem[] | null) =>
  one && other ? addItems(one, other) : (one ?? other);

/** The legs, summed by place and by pair of places, as each world sums its own. */
class Legs {
  transactions = 0;
  readonly ends = new Map<string, End>();
  readonly flows = new Map<string, Flow>();

  /** `landed` has the place where the units left for each transaction that brought some in. Gives those that left again. */
  add(worldId: string, leg: Leg, landed?: ReadonlyMap<number, WorldPlace>): Departure[] {
    const here = (place: NamedPlace): WorldPlace =>
      (place.crossed && landed?.get(place.crossed.transaction)) ?? {
        ...place,
        worldId,
        key: `${worldId} ${place.key}`,
      };
    this.transactions += leg.transactions;
    for (const flow of leg.flows) this.#flow({ ...flow, worldId, from: here(flow.from), to: here(flow.to) });
    return leg.ends.flatMap(({ place, state, runs = [], ...found }) => {
      const end = { ...found, place: here(place) };
      if (state === "crossed" && place.crossing)
        return { end, toWorld: place.crossing.worldId, arrival: { id: place.crossing.id, runs } };
      this.end(end, state === "crossed" ? "between" : state);
      return [];
    });
  }

  end(found: Omit<End, "state">, state: End["state"]): void {
    const key = `${state} ${found.place.key}`;
    const known = this.ends.get(key);
    if (!known) return void this.ends.set(key, { ...found, state });
    known.items = addItems(known.items, found.items);
    known.value += found.value;
    known.gave = addIfKnown(known.gave, found.gave);
  }

  #flow(found: Flow): void {
    const key = JSON.stringify([found.from.key, found.to.key]);
    const known = this.flows.get(key);
    if (!known) return void this.flows.set(key, found);
    known.items = addItems(known.items, found.items);
    known.value += found.value;
    const transactions = [...new Set([...known.transactions, ...found.transactions])];
    // Units that came by two ways can leave in one deal, whose other side must count once.
    if (transactions.length > known.transactions.length) known.inReturn = addIfKnown(known.inReturn, found.inReturn);
    known.transactions = transactions.sort((a, b) => a - b);
    known.timeMs = Math.min(known.timeMs, found.timeMs);
  }
}

/** Follows each departure through the world that it went to, and gives those that left that one too. */
async function followOneHop(worlds: readonly FleetWorld[], legs: Legs, departures: Departure[]) {
  const byWorld = groupBy(departures, ({ toWorld }) => toWorld);
  const { answers, missing } = await askWorlds(
    worlds.filter(({ id }) => byWorld.has(id)),
    ({ id, reader }) => reader.ledger.traceArrivals((byWorld.get(id) ?? []).map(({ arrival }) => arrival)),
    { timeoutMs: PATIENCE_MS },
  );
  const next = [...byWorld].flatMap(([toWorld, sent]) => {
    const leg = answers.find(({ worldId }) => worldId === toWorld)?.answer;
    const landed = new Map<number, WorldPlace>();
    for (const [index, { end }] of sent.entries()) {
      const landing = leg?.landings[index] ?? "unread";
      if (typeof landing === "number") landed.set(landing, end.place);
      else legs.end(end, landing === "absent" ? "between" : landing);
    }
    return leg ? legs.add(toWorld, leg, landed) : [];
  });
  return { next, missing };
}

/** It starts in `origin`, and enters no world but those of `worlds`. */
export async function traceAcrossWorlds(
  worlds: readonly FleetWorld[],
  origin: Pick<FleetWorld, "id" | "reader">,
  start: Questions["ledger"]["trace"],
) {
  const deadline = performance.now() + BUDGET_MS;
  const first = await origin.reader.ledger.trace(start);
  const legs = new Legs();
  const missing: MissingWorld[] = [];
  let departures = legs.add(origin.id, first);
  for (let hops = 0; departures.length > 0 && hops < MOST_HOPS && performance.now() < deadline; hops++) {
    const answering = worlds.filter(({ id }) => !missing.some(({ worldId }) => worldId === id));
    const followed = await followOneHop(answering, legs, departures);
    missing.push(...followed.missing);
    departures = followed.next;
  }
  for (const { end } of departures) legs.end(end, "limit");
  return {
    ...first,
    origin: origin.id,
    transactions: legs.transactions,
    ends: [...legs.ends.values()].sort((a, b) => b.value - a.value),
    flows: [...legs.flows.values()],
    missing,
  };
}
