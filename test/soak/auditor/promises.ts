// What the answers and events told the game was created and destroyed, worked out without the ledger.
import { type AnsweredOfHops, type AskedOfHops, Crossings } from "./crossings.ts";
import { Finding, madeKey, Tally, type Units } from "./tally.ts";

/** The fields of commands and results that say how many units came or went. */
export interface Asked extends Partial<Units>, AskedOfHops {
  dryRun?: boolean;
  includeTaken?: boolean;
  fromTaker?: boolean;
  toPlayerId?: string;
  items?: Units[];
  loadout?: Units[];
  moves?: (Units & { from?: string; to?: string })[];
  inventory?: Units[];
  equipment?: Record<string, Units | undefined>;
  containers?: Record<string, Units[]>;
}

export interface Answered extends AnsweredOfHops {
  ok: boolean;
  skipped?: boolean;
  recreated?: Units[];
  minted?: Units[];
  takers?: unknown[];
}

export interface Told {
  type: string;
  itemType?: string;
  quantity?: number;
  cause?: string;
}

export const updateKey = ({ instanceId, data }: { instanceId?: string | null; data?: unknown }) =>
  `update ${instanceId} ${JSON.stringify(data)}`;

export class Promises {
  /** Units by source or sink and item, keyed as in `source grant coins`. New units are told apart by their data. */
  readonly flows = new Tally();
  readonly #crossings = new Crossings();

  noteCommand(asked: Asked, answered: Answered): void {
    if (!answered.ok || asked.dryRun || answered.skipped) return;
    if (asked.type === "item.update") this.flows.add(updateKey(asked), 1);
    if (answered.minted?.length && !asked.includeTaken) throw new Finding("A plain restore minted taken units");
    if (answered.takers?.length && !asked.fromTaker) throw new Finding("A plain restore took units from a taker");
    for (const [end, units] of [...flowsOf(asked, answered), ...this.#crossings.flowsOf(asked, answered)])
      this.flows.addAll(`${end} `, units, end.startsWith("source") ? madeKey : undefined);
  }

  noteEvent({ type, itemType, quantity = 0, cause }: Told): void {
    if (type === "ITEM_DESPAWNED") this.flows.add(`sink ${cause} ${itemType}`, quantity);
  }
}

function flowsOf(asked: Asked, answered: Answered): [end: string, units: Units[] | undefined][] {
  const { itemId = "", quantity = 0, data, moves } = asked;
  switch (asked.type) {
    case "item.grant":
      return [["source grant", [{ itemId, quantity, data }]]];
    case "ground.spawn":
      return [["source spawn", [{ itemId, quantity, data }]]];
    case "item.consume":
      return [["sink consumed", [{ itemId, quantity }]]];
    case "player.import": {
      const { inventory = [], equipment = {}, containers = {} } = asked;
      const lists = [inventory, ...Object.values(equipment), ...Object.values(containers)];
      return [["source import", lists.flatMap((units) => units ?? [])]];
    }
    case "mob.kill":
      return [["source loot", answered.items]];
    case "resource.gather":
      return [["source gather", answered.items]];
    case "staff.compensate":
      return [["source compensation", asked.items]];
    case "staff.testDeath":
      return [["source test", asked.loadout]];
    case "staff.reclaim":
      return [["sink reclaimed", asked.items ?? answered.items]];
    case "staff.confiscate":
      return asked.toPlayerId === undefined ? [["sink confiscated", asked.items]] : [];
    case "staff.restore":
      return [
        ["source recreated", answered.recreated],
        ["source minted", answered.minted],
      ];
    case "item.exchange":
      return [
        ["source exchange", moves?.filter(({ from }) => from === undefined)],
        ["sink exchange", moves?.filter(({ to }) => to === undefined)],
      ];
    default:
      return [];
  }
}
