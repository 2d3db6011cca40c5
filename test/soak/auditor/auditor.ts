import { accountKey, Books } from "./books.ts";
import { Promises } from "./promises.ts";
import { Store, type StoredDeath, type StoredGravestone, type StoredStack } from "./store.ts";
import { Finding, Tally, type Units } from "./tally.ts";

/** A player's holdings, as the product reads them. */
export interface Holder {
  playerId: string;
  holdings: { inventory: Units[]; delivery: Units[]; equipment: Record<string, Units | undefined> };
}

const LARGEST_STACK = 2 ** 31 - 1;

/** Checks a world's file against its own sums. Each check throws a `Finding`. */
export class Auditor {
  readonly promises = new Promises();
  readonly #books = new Books();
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

    const found = new Tally();
    for (const holder of everyone) countHoldings(found, holder);
    for (const { deathId, lock } of deaths) {
      found.addAll(accountKey("lock", deathId), lock?.held);
      found.addAll(accountKey("kept", deathId), lock?.heldKept);
    }
    for (const { gravestoneId, items } of gravestones) found.addAll(accountKey("gravestone", gravestoneId), items);
    for (const stack of stacks) found.addAll(accountKey("ground", `ground_${stack.serial}`), [stack]);
    found.mustEqual(
      this.#books.balances,
      (key, held, owed) => `${key}: ${held} are there, but the ledger says ${owed}`,
    );

    for (const death of deaths) this.#books.checkDeath(death);
    checkStandingFates(deaths, gravestones, stacks);
    checkDeadlines(store.tick(), gravestones, stacks);
  }

  /** Checks the whole history. Call after a last `audit`. */
  closeBooks(staffCommands: number): { deaths: number } {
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
    return { deaths: deaths.length };
  }

  close(): void {
    this.#store.close();
  }
}

function countHoldings(found: Tally, { playerId, holdings: { inventory, delivery, equipment } }: Holder): void {
  found.addAll(accountKey("inventory", playerId), inventory);
  found.addAll(accountKey("delivery", playerId), delivery);
  for (const [slot, worn] of Object.entries(equipment)) found.addAll(accountKey(slot, playerId), worn && [worn]);
  if (inventory.some(({ quantity }) => quantity < 1 || quantity > LARGEST_STACK)) {
    throw new Finding(`A slot of ${playerId} is empty or holds more than a stack`);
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
  const gravestone = gravestones.find(({ expiresAtTick, items }) => expiresAtTick <= tick || items.length === 0);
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
