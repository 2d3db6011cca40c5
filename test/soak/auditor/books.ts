// The stored ledger, added up again: every account's balance, and each death's units by where they went.
import type { Entry, StoredDeath } from "./store.ts";
import { Finding, Tally } from "./tally.ts";

const NOT_CARRIED = new Set(["delivery", "lock", "kept", "gravestone", "ground", "source", "sink"]);
const STANDING = new Map([
  ["lock", "locked"],
  ["gravestone", "gravestone"],
  ["ground", "ground"],
]);

export const accountKey = (kind: string, id: string) => `${kind} ${id} `;

interface DeathBook {
  ownerId: string;
  /** What the owner held and wore just before the death's first entry. */
  carried: Tally;
  /** Keyed as in `restored coins`. */
  fates: Tally;
}

export class Books {
  lastEntryId = 0;
  /** Units by account and item. */
  readonly balances = new Tally();
  /** Units by source or sink and item. */
  readonly flows = new Tally();
  readonly #carrying = new Map<string, Tally>();
  readonly #deaths = new Map<string, DeathBook>();

  post(entry: Entry): void {
    const [id, itemId, quantity, fromKind, fromId, toKind, toId, deathId] = entry;
    if (id !== ++this.lastEntryId) throw new Finding(`Ledger entry ${this.lastEntryId} is missing`);
    if (!Number.isSafeInteger(quantity) || quantity <= 0)
      throw new Finding(`Ledger entry ${id} moves ${quantity} units`);
    if (deathId !== null) this.#postToDeath(entry, deathId);

    const [from, to] = [accountKey(fromKind, fromId) + itemId, accountKey(toKind, toId) + itemId];
    if (fromKind === "source") this.flows.add(from, quantity);
    else if (this.balances.add(from, -quantity) < 0) throw new Finding(`Ledger entry ${id} overdraws ${from}`);
    (toKind === "sink" ? this.flows : this.balances).add(to, quantity);

    if (!NOT_CARRIED.has(fromKind)) this.#carriedBy(fromId).add(itemId, -quantity);
    if (!NOT_CARRIED.has(toKind)) this.#carriedBy(toId).add(itemId, quantity);
  }

  #carriedBy(playerId: string): Tally {
    const carried = this.#carrying.get(playerId) ?? new Tally();
    this.#carrying.set(playerId, carried);
    return carried;
  }

  #postToDeath([id, itemId, quantity, fromKind, fromId, toKind, toId]: Entry, deathId: string): void {
    const book = this.#deaths.get(deathId) ?? this.#openBook(deathId, fromId);
    if (fromKind === "kept") return;

    // Every way of giving a unit back uses up the fate that it had, so giving it twice overdraws that fate.
    const left = fateLeft(fromKind, fromId, toId);
    if (left && book.fates.add(`${left} ${itemId}`, -quantity) < 0) {
      throw new Finding(`Ledger entry ${id} gives out ${itemId} of ${deathId} twice: too few are ${left}`);
    }
    if (toKind === "delivery" && toId !== book.ownerId) {
      throw new Finding(`Ledger entry ${id} restores ${deathId} to someone other than its owner`);
    }
    book.fates.add(`${fateReached(toKind, toId === book.ownerId)} ${itemId}`, quantity);
  }

  #openBook(deathId: string, ownerId: string): DeathBook {
    const book = { ownerId, carried: new Tally(), fates: new Tally() };
    for (const [itemId, quantity] of this.#carriedBy(ownerId).counts) book.carried.add(itemId, quantity);
    this.#deaths.set(deathId, book);
    return book;
  }

  checkDeath({ deathId, carried, fates, lock }: StoredDeath): void {
    const book = this.#deaths.get(deathId);
    // A death in the arena moves nothing, so the ledger can't say what was carried into it.
    const trulyCarried = lock ? (book?.carried ?? new Tally()) : Tally.of(carried);
    trulyCarried.mustEqual(
      Tally.of(carried),
      (itemId, truly, recorded) => `${deathId} records ${recorded} ${itemId} as carried, but there were ${truly}`,
    );
    trulyCarried.mustEqual(
      Tally.of(fates),
      (itemId, truly, sum) => `The fates of ${deathId} sum to ${sum} ${itemId}, but ${truly} were carried`,
    );

    const [recorded, proved] = [new Tally(), book?.fates ?? new Tally()];
    for (const { fate, itemId, quantity } of fates) recorded.add(`${fate} ${itemId}`, quantity);
    if (!lock && !book) proved.addAll("kept ", carried);
    recorded.mustEqual(
      proved,
      (key, here, there) => `${deathId} records ${here} ${key}, but its entries give ${there}`,
    );
  }
}

function fateLeft(fromKind: string, fromId: string, toId: string): string | undefined {
  if (fromKind === "source") return fromId === "minted" ? "taken" : "destroyed";
  return STANDING.get(fromKind) ?? (toId === "reclaimed" ? "restored" : undefined);
}

function fateReached(toKind: string, toOwner: boolean): string {
  if (toKind === "inventory") return toOwner ? "recovered" : "taken";
  if (toKind === "delivery") return "restored";
  return toKind === "sink" ? "destroyed" : (STANDING.get(toKind) ?? toKind);
}
