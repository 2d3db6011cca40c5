import type { AccountKind, LedgerEntry } from "@sexton/sim";

export interface Balance {
  kind: AccountKind;
  accountId: string;
  itemId: string;
  quantity: number;
}

export type Movement = Pick<LedgerEntry, "itemId" | "quantity" | "fromKind" | "fromId" | "toKind" | "toId">;

/** Units by account and item. Zeros are dropped, so its size follows what exists and not what has happened. */
export class Balances {
  readonly #balances = new Map<string, Balance>();
  readonly #byAccount: boolean;

  /** By `item`, all accounts are summed together, which takes next to no memory. */
  constructor(by: "account" | "item" = "account") {
    this.#byAccount = by === "account";
  }

  add(kind: AccountKind, accountId: string, itemId: string, quantity: number): void {
    if (kind === "source" || kind === "sink") return;
    const key = this.#byAccount ? `${kind} ${accountId.length} ${accountId}${itemId}` : itemId;
    const balance = this.#balances.get(key) ?? { kind, accountId, itemId, quantity: 0 };
    balance.quantity += quantity;
    if (balance.quantity === 0) this.#balances.delete(key);
    else this.#balances.set(key, balance);
  }

  apply({ fromKind, fromId, toKind, toId, itemId, quantity }: Movement): void {
    this.add(fromKind, fromId, itemId, -quantity);
    this.add(toKind, toId, itemId, quantity);
  }

  clear(): void {
    this.#balances.clear();
  }

  [Symbol.iterator](): Iterator<Balance> {
    return this.#balances.values();
  }
}
