// What sums can't show: that a slot or an id is used once, and that a unit has the data that the ledger last gave it.
import { isDeepStrictEqual } from "node:util";
import { type AccountKind, isContainerKind, isHoldingKind, type SlottedParcel } from "@sexton/sim";
import type { Balance } from "./balances.ts";

export function describeAccount(kind: AccountKind, accountId: string): string {
  return isHoldingKind(kind) ? `Player ${JSON.stringify(accountId)} (${kind})` : `${accountId} (${kind})`;
}

export class HeldUnits {
  readonly problems: string[] = [];
  readonly #byId = new Map<string, { account: string; data: SlottedParcel["data"] }>();
  readonly #arrivedTwice: (instanceId: string) => boolean;

  /**
   * After a restore, a hop can bring a unit that this world has already. The ledger accounts for both, and it is the
   * fleet check that lists them, so that is no damage to the file. Nor can the ledger say which has which data.
   */
  constructor(arrivedTwice: (instanceId: string) => boolean) {
    this.#arrivedTwice = arrivedTwice;
  }

  /** Call once for each account, with all that it holds. */
  see(kind: AccountKind, accountId: string, parcels: readonly SlottedParcel[]): void {
    const slots = new Set<number | undefined>();
    const hasSlots = kind === "inventory" || isContainerKind(kind);
    for (const { slot, quantity, instanceId, data } of parcels) {
      if (hasSlots && slots.has(slot))
        this.problems.push(`${describeAccount(kind, accountId)} has two stacks in slot ${slot}`);
      slots.add(slot);
      if (instanceId === undefined) continue;
      const account = describeAccount(kind, accountId);
      const other = this.#byId.get(instanceId)?.account ?? (quantity > 1 ? account : undefined);
      if (other && !this.#arrivedTwice(instanceId))
        this.problems.push(`The unit ${instanceId} exists twice: ${other} and ${account}`);
      this.#byId.set(instanceId, { account, data });
    }
  }

  /** Call for each of the ledger's balances, once every account has been seen. */
  compare({ instanceId, data }: Balance): void {
    if (instanceId === undefined) return;
    const held = this.#byId.get(instanceId);
    if (held && !isDeepStrictEqual(held.data, data) && !this.#arrivedTwice(instanceId))
      this.problems.push(`${held.account} holds the unit ${instanceId} with other data than the ledger says`);
  }
}
