import { accountKey, Books } from "./books.ts";
import { ManifestHistory } from "./manifests.ts";
import { Promises } from "./promises.ts";
import { Store, type StoredDeath, type StoredGravestone, type StoredStack } from "./store.ts";
import { Finding, Tally, type Units, unitKey } from "./tally.ts";

type Slotted = Units & { slot?: number };

/** A player's holdings, as the product reads them. */
export interface Holder {
  playerId: string;
  holdings: {
    inventory: Slotted[];
    delivery: Units[];
    equipment: Record<string, Units | undefined>;
    containers?: Record<string, Slotted[]>;
  };
}

const LARGEST_STACK = 2 ** 31 - 1;

/** Checks a world's file against its own sums. Each check throws a `Finding`. */
export class Auditor {
  readonly promises = new Promises();
  readonly manifests = new ManifestHistory();
  readonly #books = new Books(this.manifests);
  readonly #store: Store;

  constructor(worldFile: string) {
    this.#store = new Store(worldFile);
  }

  get ledgerEntries(): number {
    return this.#books.lastEntryId;
  }

  /** Checks all that is live. `everyone` is each player who has ever joined. */
  audit(everyone: Iterable<Holder>): void {
    const store = this.#store;
    for (const entry of store.entriesAfter(this.#books.lastEntryId)) this.#books.post(entry);
    const [deaths, gravestones, stacks] = [store.liveDeaths(), store.gravestones(), store.stacks()];

    const accounts: [key: string, units: readonly Units[]][] = [];
    const hold = (kind: string, id: string, units: readonly Units[] = []) =>
      accounts.push([accountKey(kind, id), units]);
    for (const { playerId, holdings } of everyone) {
      const containers = Object.entries(holdings.containers ?? {}).map(
        ([name, list]) => [`container:${name}`, list] as const,
      );
      for (const [kind, list] of [["inventory", holdings.inventory] as const, ...containers]) {
        checkSlots(`${kind} of ${playerId}`, list, this.manifests.mostSlots.get(kind) ?? 0);
        hold(kind, playerId, list);
      }
      hold("delivery", playerId, holdings.delivery);
      for (const [slot, worn] of Object.entries(holdings.equipment)) hold(slot, playerId, worn && [worn]);
    }
    for (const { deathId, lock } of deaths) {
      hold("lock", deathId, lock?.held);
      hold("kept", deathId, lock?.heldKept);
    }
    for (const { gravestoneId, items } of gravestones) hold("gravestone", gravestoneId, items);
    for (const stack of stacks) hold("ground", `ground_${stack.serial}`, [stack]);

    this.#books.instances.check(accounts.flatMap(([, units]) => units));
    const found = new Tally();
    for (const [key, units] of accounts) found.addAll(key, units, unitKey);
    found.mustEqual(
      this.#books.balances,
      (key, held, owed) => `${key}: ${held} are there, but the ledger says ${owed}`,
    );

    for (const death of deaths) this.#books.checkDeath(death);
    checkStandingFates(deaths, gravestones, stacks);
    checkDeadlines(store.tick(), gravestones, stacks);
  }

  /** Checks the whole history. Call after a last `audit`. */
  closeBooks(staffCommands: number): { deaths: number; copiesReclaimed: number; boundOnGround: number } {
    const { flows } = this.promises;
    flows.addAll("sink ground_full ", this.#store.lostToFullGround());
    flows.mustEqual(
      this.#books.flows,
      (key, told, entered) => `${key}: the game was told ${told}, but the ledger has ${entered}`,
    );

    const deaths = this.#store.allDeaths();
    for (const death of deaths) {
      this.#books.checkDeath(death);
      checkLock(death);
    }
    const rows = this.#store.staffAuditRows();
    if (rows !== staffCommands) throw new Finding(`${staffCommands} staff commands left ${rows} audit rows`);
    return {
      deaths: deaths.length,
      copiesReclaimed: this.#books.copiesReclaimed,
      boundOnGround: this.#books.binding.groundMoves,
    };
  }

  close(): void {
    this.#store.close();
  }
}

function checkSlots(place: string, list: Slotted[], slots: number): void {
  const taken = new Set<number>();
  for (const { slot = -1, quantity } of list) {
    if (slot < 0 || slot >= slots) throw new Finding(`The ${place} has an entry in no slot of its ${slots}: ${slot}`);
    if (taken.has(slot)) throw new Finding(`Slot ${slot} of the ${place} is shared`);
    taken.add(slot);
    if (quantity < 1 || quantity > LARGEST_STACK) throw new Finding(`Slot ${slot} of the ${place} holds ${quantity}`);
  }
}

/** Units that a death's fates place in a lock, a gravestone or on the ground are really there, and no others are. */
function checkStandingFates(deaths: StoredDeath[], gravestones: StoredGravestone[], stacks: StoredStack[]): void {
  const [claimed, found] = [new Tally(), new Tally()];
  for (const { deathId, fates, lock } of deaths) {
    for (const fate of fates.filter(isStanding)) claimed.addAll(`${deathId} ${fate.fate} `, [fate]);
    found.addAll(`${deathId} locked `, lock?.held);
  }
  for (const { deathId, items } of gravestones) found.addAll(`${deathId} gravestone `, items);
  for (const { serial, itemId, quantity, lots } of stacks) {
    if (lots.reduce((sum, lot) => sum + lot.quantity, 0) !== quantity || quantity > LARGEST_STACK) {
      throw new Finding(`Ground stack ${serial} is too large, or its lots don't sum to it`);
    }
    for (const lot of lots) if (lot.deathId) found.add(`${lot.deathId} ground ${itemId}`, lot.quantity);
  }
  claimed.mustEqual(found, (key, here, there) => `${key}: the fates say ${here}, but ${there} are there`);
}

function isStanding({ fate }: { fate: string }): boolean {
  return fate === "locked" || fate === "gravestone" || fate === "ground";
}

function checkDeadlines(tick: number, gravestones: StoredGravestone[], stacks: StoredStack[]): void {
  const paused = gravestones.find(({ pausedAtTick, ownerOnline }) => pausedAtTick !== null && ownerOnline);
  if (paused) throw new Finding(`${paused.gravestoneId} is paused, though its owner is online`);
  const gravestone = gravestones.find(
    ({ expiresAtTick, pausedAtTick, items }) => (pausedAtTick === null && expiresAtTick <= tick) || items.length === 0,
  );
  if (gravestone) throw new Finding(`${gravestone.gravestoneId} still stands, though it is empty or past its time`);
  const stack = stacks.find(
    ({ despawnTick, protectionTick }) => Math.min(despawnTick, protectionTick ?? despawnTick) <= tick,
  );
  if (stack) throw new Finding(`Ground stack ${stack.serial} has outlived a deadline`);
}

function checkLock({ deathId, lock, respawned, fates }: StoredDeath): void {
  if (lock?.clearedTick === null && respawned && !fates.some(isStanding)) {
    throw new Finding(`The lock of ${deathId} is open with nothing left to track`);
  }
}
