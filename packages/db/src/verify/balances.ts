import type { ItemStack } from "@sexton/protocol";
import { type AccountKind, itemKey, type LedgerEntry } from "@sexton/sim";

/** A unit with an id is never added to any other, and has the data of its latest entry. */
export interface Balance extends ItemStack {
  kind: AccountKind;
  accountId: string;
}

export type Movement = Pick<
  LedgerEntry,
  "itemId" | "instanceId" | "data" | "quantity" | "fromKind" | "fromId" | "toKind" | "toId"
>;

/** Units by account and item. Zeros are dropped, so its size follows what exists and not what has happened. */
export class Balances {
  readonly #balances = new Map<string, Balance>();
  readonly #byAccount: boolean;

  /** By `item`, all accounts and all units of an item are summed together, which takes next to no memory. */
  constructor(by: "account" | "item" = "account") {
    this.#byAccount = by === "account";
  }

  add(kind: AccountKind, accountId: string, item: ItemStack, quantity = item.quantity): void {
    if (kind === "source" || kind === "sink") return;
    const { itemId, instanceId, data } = item;
    const key = this.#byAccount ? `${kind}\0${accountId.length} ${accountId}${itemKey(item)}` : itemId;
    let balance = this.#balances.get(key);
    if (!balance) {
      balance = { kind, accountId, itemId, quantity: 0 };
      this.#balances.set(key, balance);
    }
    if (instanceId !== undefined && this.#byAccount) Object.assign(balance, { instanceId, data });
    balance.quantity += quantity;
    if (balance.quantity === 0) this.#balances.delete(key);
  }

  apply(entry: Movement): void {
    this.add(entry.fromKind, entry.fromId, entry, -entry.quantity);
    this.add(entry.toKind, entry.toId, entry);
  }

  clear(): void {
    this.#balances.clear();
  }

  [Symbol.iterator](): Iterator<Balance> {
    return this.#balances.values();
  }
}
