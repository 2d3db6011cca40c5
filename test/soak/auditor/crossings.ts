// What hops and parcels took out of the world and brought into it, by the answers and by the transfers themselves.
import type { Units } from "./tally.ts";

export interface AskedOfHops {
  type: string;
  transfer?: string;
  parcelId?: string;
  playerId?: string;
  home?: string;
  hop?: number;
}

export interface AnsweredOfHops {
  transfer?: string;
  items?: Units[];
}

const keyOf = ({ playerId, home, hop }: Partial<AskedOfHops>) => JSON.stringify([playerId, home, hop]);

/** A transfer is a tag, its head, its cargo and a checksum. The middle two are JSON in base64url. */
function open(transfer = ""): { key: string; units: Units[] } {
  const [head, cargo] = transfer
    .split(".", 3)
    .slice(1)
    .map((part) => JSON.parse(Buffer.from(part, "base64url").toString()));
  return { key: keyOf(head), units: cargo.places.flatMap(([, entries]: [string, Units[]]) => entries) };
}

export class Crossings {
  readonly #left = new Map<string, Units[]>();
  readonly #done = new Set<string>();

  /** For a command that succeeded. Most can be repeated, and then succeed and move nothing. */
  flowsOf(asked: AskedOfHops, answered: AnsweredOfHops): [end: string, units: Units[] | undefined][] {
    switch (asked.type) {
      case "player.transferOut": {
        const { key, units } = open(answered.transfer);
        this.#left.set(key, units);
        return this.#isFirst("left", key) ? [["sink hop", units]] : [];
      }
      case "player.transferIn":
      case "staff.finishHop": {
        const { key, units } = open(asked.transfer);
        return this.#isFirst("arrived", key) ? [["source hop", units]] : [];
      }
      case "staff.takeBackHop":
        return this.#isFirst("taken back", keyOf(asked)) ? [["source hop", this.#left.get(keyOf(asked))]] : [];
      case "staff.reviveCopy":
        return [["source hop", answered.items]];
      case "staff.retireCopy":
        return [["sink retired", answered.items]];
      case "staff.sendParcel":
        return this.#isFirst("sent", asked.parcelId) ? [["sink parcel", answered.items]] : [];
      case "staff.learnParcel":
        return [["sink parcel", answered.items]];
      case "staff.receiveParcel":
        return [["source parcel", answered.items]];
      default:
        return [];
    }
  }

  #isFirst(what: string, key = ""): boolean {
    return !this.#done.has(`${what} ${key}`) && Boolean(this.#done.add(`${what} ${key}`));
  }
}
