// Everything in a fleet that stands still: what each worker tells the game that players hold, and what lies in its file.
import { Store } from "./store.ts";
import { Finding, Tally, type Units } from "./tally.ts";

export interface CountedWorld {
  id: string;
  file: string;
  workerUrl: string;
}

interface Player {
  away?: unknown;
  inventory: Units[];
  equipment: Record<string, Units>;
  delivery: Units[];
  containers?: Record<string, Units[]>;
}

export interface Found extends Units {
  worldId: string;
  /** Such as `bank` or `gravestone`. */
  place: string;
  playerId?: string;
}

/** A unit in a character's bank that is never moved, and so shows where that character is without asking about hops. */
export interface Badge {
  badge: string;
}

const badgeOf = ({ data }: Units) => (data as Partial<Badge> | undefined)?.badge;
const describe = (units: Found[]) =>
  units.map(({ worldId, place, playerId }) => `${worldId}'s ${place}${playerId ? ` of ${playerId}` : ""}`).join(", ");

export class FleetCount {
  readonly units: Found[] = [];
  /** By player id: the worlds in which someone with it lives. */
  readonly #homes = new Map<string, string[]>();

  static async take(worlds: CountedWorld[], playerIds: string[], token: string): Promise<FleetCount> {
    const count = new FleetCount();
    for (const world of worlds) {
      count.#addLying(world);
      await Promise.all(playerIds.map((playerId) => count.#addPlayer(world, playerId, token)));
    }
    return count;
  }

  /** `made` is by `madeKey`, which tells apart all units with data. */
  mustHoldExactly(made: Tally, keyOf: (units: Units) => string): void {
    const found = new Tally();
    found.addAll("", this.units, keyOf);
    found.mustEqual(made, (key, there, given) => {
      const places = describe(this.units.filter((units) => keyOf(units) === key));
      return `${given} of ${key} were made, but there are ${there}${places && `, in ${places}`}`;
    });
  }

  mustLiveInOneWorld(playerId: string): void {
    const worldIds = this.#homes.get(playerId) ?? [];
    if (worldIds.length !== 1) throw new Finding(`${playerId} lives in ${worldIds.join(" and ") || "no world"}`);
  }

  /** A namesake's badge goes to the delivery of whoever takes them over, so only one in a bank is a living character. */
  mustHaveNobodyTwice(): void {
    const banked = this.units.filter(({ place }) => place === "bank");
    for (const [badge, copies] of repeated(banked, badgeOf))
      throw new Finding(`The character ${badge} is in ${describe(copies)}`);
  }

  mustHaveBadge(badge: string): void {
    if (!this.units.some((units) => badgeOf(units) === badge))
      throw new Finding(`The character ${badge} is in no world`);
  }

  /** Gives how many ids there are twice or more. */
  mustHaveNoDoubleBut(listed: readonly string[]): number {
    const doubles = repeated(this.units, ({ instanceId }) => instanceId);
    for (const [instanceId, copies] of doubles)
      if (!listed.includes(instanceId)) throw new Finding(`${instanceId} is not listed, but is in ${describe(copies)}`);
    const imagined = listed.find((instanceId) => !doubles.has(instanceId));
    if (imagined) throw new Finding(`${imagined} is listed, but doesn't exist twice`);
    return doubles.size;
  }

  async #addPlayer({ id: worldId, workerUrl }: CountedWorld, playerId: string, token: string): Promise<void> {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${workerUrl}/v1/players/${encodeURIComponent(playerId)}`, { headers });
    const text = await response.text();
    if (response.status === 404) return;
    if (!response.ok) throw new Error(`${worldId} answered ${response.status}: ${text}`);
    const { away, inventory, equipment, delivery, containers }: Player = JSON.parse(text);
    if (!away) this.#homes.set(playerId, [...(this.#homes.get(playerId) ?? []), worldId]);
    const places = { inventory, equipment: Object.values(equipment), delivery, ...containers };
    for (const [place, list] of Object.entries(places)) this.#add({ worldId, place, playerId }, list);
  }

  #addLying({ id: worldId, file }: CountedWorld): void {
    const store = new Store(file);
    try {
      for (const { lock, playerId } of store.liveDeaths())
        this.#add({ worldId, place: "lock", playerId }, [...(lock?.held ?? []), ...(lock?.heldKept ?? [])]);
      for (const { items } of store.gravestones()) this.#add({ worldId, place: "gravestone" }, items);
      this.#add({ worldId, place: "ground" }, store.stacks());
    } finally {
      store.close();
    }
  }

  #add(where: Omit<Found, keyof Units>, list: Units[]): void {
    for (const units of list) this.units.push({ ...units, ...where });
  }
}

function repeated(units: Found[], keyOf: (units: Found) => string | undefined): Map<string, Found[]> {
  const byKey = new Map<string, Found[]>();
  for (const found of units) {
    const key = keyOf(found);
    if (key !== undefined) byKey.set(key, [...(byKey.get(key) ?? []), found]);
  }
  return new Map([...byKey].filter(([, copies]) => copies.length > 1));
}
