// What the answers and events told the game was created and destroyed, worked out without the ledger.
import { Tally, type Units } from "./tally.ts";

/** The fields of commands and results that say how many units came or went. */
export interface Asked extends Partial<Units> {
  type: string;
  dryRun?: boolean;
  items?: Units[];
  loadout?: Units[];
  moves?: (Units & { from?: string; to?: string })[];
}

export interface Answered {
  ok: boolean;
  items?: Units[];
  recreated?: Units[];
  minted?: Units[];
}

export interface Told {
  type: string;
  itemType?: string;
  quantity?: number;
  cause?: string;
}

export class Promises {
  /** Units by source or sink and item, keyed as in `source grant coins`. */
  readonly flows = new Tally();

  noteCommand(asked: Asked, answered: Answered): void {
    if (!answered.ok || asked.dryRun) return;
    for (const [end, units] of flowsOf(asked, answered)) this.flows.addAll(`${end} `, units);
  }

  noteEvent({ type, itemType, quantity = 0, cause }: Told): void {
    if (type === "ITEM_DESPAWNED") this.flows.add(`sink ${cause} ${itemType}`, quantity);
  }
}

function flowsOf(asked: Asked, answered: Answered): [end: string, units: Units[] | undefined][] {
  const { itemId = "", quantity = 0, moves } = asked;
  switch (asked.type) {
    case "item.grant":
      return [["source grant", [{ itemId, quantity }]]];
    case "ground.spawn":
      return [["source spawn", [{ itemId, quantity }]]];
    case "item.consume":
      return [["sink consumed", [{ itemId, quantity }]]];
    case "mob.kill":
      return [["source loot", answered.items]];
    case "resource.gather":
      return [["source gather", answered.items]];
    case "staff.compensate":
      return [["source compensation", asked.items]];
    case "staff.testDeath":
      return [["source test", asked.loadout]];
    case "staff.reclaim":
      return [["sink reclaimed", answered.items]];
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
