// The stored ledger, added up again: every account's balance, and each death's units by where they went.
import { Binding } from "./binding.ts";
import { Instances } from "./instances.ts";
import type { ManifestHistory, Terms } from "./manifests.ts";
import { updateKey } from "./promises.ts";
import type { Entry, StoredDeath } from "./store.ts";
import { Finding, isHolding, madeKey, Tally, unitKey } from "./tally.ts";

const isContainer = (kind: string) => kind.startsWith("container:");
const STANDING = new Map([
  ["lock", "locked"],
  ["gravestone", "gravestone"],
  ["ground", "ground"],
]);

export const accountKey = (kind: string, id: string) => `${kind} ${id} `;

interface DeathBook {
  ownerId: string;
  /** What the owner held and wore just before the death's first entry, and what it took from containers. */
  carried: Tally;
  /** What it has yet to take from the containers that drop. */
  leftBehind: Tally;
  /** Keyed as in `restored coins`. */
  fates: Tally;
  /** By restore and `unitKey`: the restored units that are copies of ones that somebody else took. */
  copies: Tally;
  /** By restore and `unitKey`: what each gave that has not been reclaimed. */
  restores: Tally;
  /** What others picked up and haven't had taken back: by item, and of plain units also by taker and item. */
  pickedUp: Tally;
}

export class Books {
  lastEntryId = 0;
  /** How many entries took back minted units. */
  copiesReclaimed = 0;
  /** By account and `unitKey`. */
  readonly balances = new Tally();
  /** Keyed as the promises are. */
  readonly flows = new Tally();
  readonly instances = new Instances();
  readonly binding = new Binding();
  readonly #manifests: ManifestHistory;
  /** By player, or by container and player. */
  readonly #carrying = new Map<string, Tally>();
  readonly #deaths = new Map<string, DeathBook>();
  readonly #deathsByOwner = new Map<string, DeathBook[]>();

  constructor(manifests: ManifestHistory) {
    this.#manifests = manifests;
  }

  post(entry: Entry): void {
    const { id, itemId, quantity, fromKind, fromId, toKind, toId, deathId } = entry;
    if (id !== ++this.lastEntryId) throw new Finding(`Ledger entry ${this.lastEntryId} is missing`);
    if (!Number.isSafeInteger(quantity) || quantity <= 0)
      throw new Finding(`Ledger entry ${id} moves ${quantity} units`);
    this.instances.post(entry);
    if (fromKind === toKind && fromId === toId) {
      if (entry.instanceId !== null) this.flows.add(updateKey(entry), 1);
      return;
    }
    const terms = this.#manifests.at(entry.tick);
    if (deathId !== null) this.#postToDeath(entry, deathId, terms);
    else if (isHolding(fromKind) && toKind === "delivery" && fromId !== toId) this.#checkNothingOwed(entry);
    if (terms.bound.has(itemId)) this.binding.post(entry, this.#deaths.get(deathId ?? "")?.ownerId);

    const [from, to] = [accountKey(fromKind, fromId), accountKey(toKind, toId)];
    if (fromKind === "source") this.flows.add(from + madeKey(entry), quantity);
    else if (this.balances.add(from + unitKey(entry), -quantity) < 0)
      throw new Finding(`Ledger entry ${id} overdraws ${from}${unitKey(entry)}`);
    if (toKind !== "sink") this.balances.add(to + unitKey(entry), quantity);
    // No answer tells of what a death destroys. It is checked against the manifests.
    else if (toId !== "on_death" || deathId === null) this.flows.add(to + itemId, quantity);

    this.#carriedIn(fromKind, fromId)?.add(itemId, -quantity);
    this.#carriedIn(toKind, toId)?.add(itemId, quantity);
  }

  /** The inventory and the equipment count as one. */
  #carriedIn(kind: string, playerId: string): Tally | undefined {
    if (!isHolding(kind) || kind === "delivery") return undefined;
    const key = accountKey(isContainer(kind) ? kind : "inventory", playerId);
    const carried = this.#carrying.get(key) ?? new Tally();
    this.#carrying.set(key, carried);
    return carried;
  }

  #postToDeath(entry: Entry, deathId: string, terms: Terms): void {
    const { id, itemId, quantity, fromKind, fromId, toKind, toId } = entry;
    const book = this.#deaths.get(deathId) ?? this.#openBook(deathId, fromId, terms);
    const fromTaker = isHolding(fromKind) && fromId !== book.ownerId;
    if (isHolding(fromKind) && !fromTaker && toId !== "reclaimed") this.#takeFromDying(book, entry, terms);
    if (fromKind === "kept") return;

    // Every way of giving a unit back uses up the fate that it had, so giving it twice overdraws that fate.
    const left = fromTaker ? "taken" : fateLeft(fromKind, fromId, toId);
    if (left && book.fates.add(`${left} ${itemId}`, -quantity) < 0) {
      throw new Finding(`Ledger entry ${id} gives out ${itemId} of ${deathId} twice: too few are ${left}`);
    }
    if (toKind === "delivery" && toId !== book.ownerId) {
      throw new Finding(`Ledger entry ${id} restores ${deathId} to someone other than its owner`);
    }
    if (fromTaker) this.#countPickedUp(book, entry, fromId, -quantity);
    else if (isHolding(toKind) && toId !== book.ownerId) this.#countPickedUp(book, entry, toId, quantity);

    const isReclaim = toKind === "sink" && toId === "reclaimed";
    const restore = isReclaim ? entry.undoes : entry.reason === "restore" || fromTaker ? entry.transaction : null;
    const ofRestore = `${restore ?? "none"} ${unitKey(entry)}`;
    if (toKind === "delivery") book.restores.add(ofRestore, quantity);
    if (isReclaim && book.restores.add(ofRestore, -quantity) < 0)
      throw new Finding(`Ledger entry ${id} reclaims more ${itemId} of ${deathId} than that restore gave`);
    if (fromKind === "source" && fromId === "minted") book.copies.add(ofRestore, quantity);

    // Reclaiming a copy doesn't destroy the original. Were it counted so, a restore could make it again unapproved.
    const copies = isReclaim ? Math.min(quantity, book.copies.get(ofRestore)) : 0;
    if (copies > 0) this.copiesReclaimed++;
    book.copies.add(ofRestore, -copies);
    book.fates.add(`taken ${itemId}`, copies);
    book.fates.add(`${fateReached(toKind, toId === book.ownerId)} ${itemId}`, quantity - copies);
  }

  #countPickedUp({ pickedUp }: DeathBook, { id, itemId, instanceId }: Entry, takerId: string, units: number): void {
    pickedUp.add(itemId, units);
    if (instanceId === null && pickedUp.add(`${takerId} ${itemId}`, units) < 0)
      throw new Finding(`Ledger entry ${id} takes back more ${itemId} than ${takerId} picked up`);
  }

  /** A return that settles no death, while one is owed for by that holder, would let a restore pay the victim again. */
  #checkNothingOwed({ id, itemId, instanceId, fromId, toId }: Entry): void {
    if (instanceId !== null) return;
    for (const { fates, pickedUp } of this.#deathsByOwner.get(toId) ?? []) {
      const mostByOthers = pickedUp.get(itemId) - pickedUp.get(`${fromId} ${itemId}`);
      if (fates.get(`taken ${itemId}`) > mostByOthers)
        throw new Finding(`Ledger entry ${id} returns ${itemId} to ${toId}, whose death still counts it as taken`);
    }
  }

  #takeFromDying(book: DeathBook, { id, itemId, quantity, fromKind, toKind, toId }: Entry, terms: Terms): void {
    const must = (holds: boolean, otherwise: string) => {
      if (!holds) throw new Finding(`Ledger entry ${id} ${otherwise}: ${itemId} from ${fromKind} to ${toKind} ${toId}`);
    };
    const onDeath = terms.onDeath.get(itemId);
    must((onDeath === "destroy") === (toKind === "sink" && toId === "on_death"), "disobeys onDeath: destroy");
    must(onDeath !== "keep" || toKind === "kept", "disobeys onDeath: keep");
    if (!isContainer(fromKind)) return;
    must(terms.dropOnDeath.has(fromKind), "empties a container that a death must not touch");
    must(onDeath === "keep" || toKind !== "kept", "keeps what a container drops");
    book.carried.add(itemId, quantity);
    book.leftBehind.add(`${fromKind} ${itemId}`, -Math.min(quantity, book.leftBehind.get(`${fromKind} ${itemId}`)));
  }

  #openBook(deathId: string, ownerId: string, { dropOnDeath }: Terms): DeathBook {
    const book = {
      ownerId,
      carried: new Tally(),
      leftBehind: new Tally(),
      fates: new Tally(),
      copies: new Tally(),
      restores: new Tally(),
      pickedUp: new Tally(),
    };
    const held = (kind: string) => this.#carriedIn(kind, ownerId)?.counts ?? [];
    for (const [itemId, quantity] of held("inventory")) book.carried.add(itemId, quantity);
    for (const kind of dropOnDeath) {
      if (this.#manifests.everStackedAll.has(kind)) continue;
      for (const [itemId, quantity] of held(kind)) book.leftBehind.add(`${kind} ${itemId}`, quantity);
    }
    this.#deaths.set(deathId, book);
    this.#deathsByOwner.set(ownerId, [...(this.#deathsByOwner.get(ownerId) ?? []), book]);
    return book;
  }

  checkDeath({ deathId, carried, fates, lock }: StoredDeath): void {
    const book = this.#deaths.get(deathId);
    book?.leftBehind.mustEqual(new Tally(), (key, left) => `${deathId} left ${left} in ${key}, which drops`);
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
  if (toKind === "delivery") return "restored";
  if (isHolding(toKind)) return toOwner ? "recovered" : "taken";
  return toKind === "sink" ? "destroyed" : (STANDING.get(toKind) ?? toKind);
}
