// Follows each unit that has an id through the ledger: whether it exists, and what its data must be.
import type { Entry } from "./store.ts";
import { Finding, type Units } from "./tally.ts";

interface Instance {
  itemId: string;
  data: string;
  exists: boolean;
  /** The unit that it is a copy of. */
  copyOf: string | null;
}

export class Instances {
  readonly #all = new Map<string, Instance>();
  /** By death and original: its data when that death last had it or a copy of it. */
  readonly #dataAtDeath = new Map<string, string>();

  post(entry: Entry): void {
    const { id, itemId, instanceId, fromKind, fromId, toKind, toId, deathId, copyOf } = entry;
    if (instanceId === null) return;
    const must = (holds: boolean, otherwise: string) => {
      if (!holds) throw new Finding(`Ledger entry ${id} ${otherwise}: ${itemId} ${instanceId}`);
    };
    const data = JSON.stringify(entry.data);
    const known = this.#all.get(instanceId);
    must(entry.quantity === 1, "has several units with one id");

    if (fromKind === "source" && (fromId === "hop" || fromId === "parcel")) {
      must(!known?.exists, "brings in a unit that is here");
      must(!known || known.data === data, "brings back a unit with other data");
    } else if (fromKind === "source" && fromId !== "recreated") {
      must(!known, "issues an id for the second time");
      if (fromId === "minted")
        must(this.#dataAtDeath.get(`${deathId} ${copyOf}`) === data, "mints a copy with other data");
    } else {
      must(known?.itemId === itemId, "moves a unit that was never made");
      must(
        known?.exists === (fromKind !== "source"),
        known?.exists ? "recreates a unit that exists" : "moves a unit that is gone",
      );
      const isUpdate = fromKind === toKind && fromId === toId;
      must(isUpdate || known?.data === data, "changes data without an update");
    }
    const unit = { itemId, data, exists: toKind !== "sink", copyOf: known?.copyOf ?? copyOf };
    this.#all.set(instanceId, unit);
    if (deathId === null) return;
    this.#dataAtDeath.set(`${deathId} ${instanceId}`, data);
    if (toId === "reclaimed" && unit.copyOf !== null) this.#dataAtDeath.set(`${deathId} ${unit.copyOf}`, data);
  }

  /** `found` is all that there is in the world. */
  check(found: Iterable<Units>): void {
    const seen = new Set<string>();
    for (const { itemId, instanceId, data } of found) {
      if (instanceId === undefined && data === undefined) continue;
      if (instanceId === undefined) throw new Finding(`A unit of ${itemId} has data and no id`);
      if (seen.has(instanceId)) throw new Finding(`${itemId} ${instanceId} exists twice`);
      seen.add(instanceId);
      const [held, entered] = [JSON.stringify(data), this.#all.get(instanceId)?.data];
      if (held !== entered)
        throw new Finding(`${itemId} ${instanceId} has the data ${held}, but the ledger says ${entered}`);
    }
  }
}
