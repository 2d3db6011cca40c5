// Old transfers and parcels are kept and sent again. None that has arrived or was voided may ever come in again.
import type { Command, Result } from "@sexton/protocol";
import { addressOf } from "@sexton/sim";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { STAFF } from "../../harness/index.ts";
import { Finding, type Tally } from "../auditor/tally.ts";
import type { Game } from "./game.ts";
import type { Site } from "./site.ts";
import { clientOf } from "./staff.ts";

interface Kept {
  transfer: string;
  to: Site;
  /** Whether both of its ends have gone back in time since it left. Nothing then remembers it. */
  isForgotten(): boolean;
}

const keyOf = ({ playerId, home, hop }: { playerId: string; home: string; hop: number }) =>
  JSON.stringify([playerId, home, hop]);

export class Replays {
  readonly #sites: Site[];
  readonly #issued = new Map<string, Kept>();
  readonly #spent = new Set<Kept>();
  readonly #parcels: { parcel: string; to: Site; isForgotten(): boolean }[] = [];

  constructor(sites: Site[]) {
    this.#sites = sites;
    for (const site of sites) site.onHopCommand = (command, result) => this.#hear(site, command, result);
  }

  sendOne(game: Game, dice: Dice, seen: Tally): Promise<void> {
    return dice.chance(0.25) ? this.#sendParcel(dice, seen) : this.#sendTransfer(game, dice, seen);
  }

  async #sendParcel(dice: Dice, seen: Tally): Promise<void> {
    const kept = dice.pick(this.#parcels.filter(({ isForgotten }) => !isForgotten()));
    if (!kept) return;
    const result = await clientOf(kept.to).send({ type: "staff.receiveParcel", parcel: kept.parcel, ...STAFF });
    if (result.ok && result.items.length > 0 && !kept.isForgotten())
      throw new Finding(`${kept.to.id} gave ${result.playerId} a parcel twice`);
    seen.add("spent parcels sent again", 1);
  }

  async #sendTransfer(game: Game, dice: Dice, seen: Tally): Promise<void> {
    const kept = dice.pick([...this.#spent].filter(({ isForgotten }) => !isForgotten()));
    if (!kept) return;
    const result = await game.send(kept.to, { type: "player.transferIn", transfer: kept.transfer });
    if (result?.ok && !kept.isForgotten())
      throw new Finding(`${kept.to.id} took in a spent transfer: ${JSON.stringify(addressOf(kept))}`);
    seen.add("spent transfers sent again", 1);
  }

  #hear(site: Site, command: Command, result: Result): void {
    if (!result.ok || site.isRestoring) return;
    if (command.type === "staff.receiveParcel") {
      const { restores } = site;
      this.#parcels.push({ parcel: command.parcel, to: site, isForgotten: () => site.restores > restores });
    }
    const route = command.type === "staff.voidHop" ? command : addressOf("transfer" in result ? result : command);
    if (!route || !("hop" in route)) return;
    const kept = this.#issued.get(keyOf(route));
    if (!("transfer" in result)) {
      if (kept?.to === site && (!("transfer" in command) || command.transfer === kept.transfer)) this.#spent.add(kept);
      return;
    }
    const to = this.#sites.find(({ id }) => "toWorld" in route && id === route.toWorld);
    if (!to || (kept?.transfer === result.transfer && !kept.isForgotten())) return;
    const ends = [site, to].map((end) => ({ end, restores: end.restores }));
    const isForgotten = () => ends.every(({ end, restores }) => end.restores > restores);
    this.#issued.set(keyOf(route), { transfer: result.transfer, to, isForgotten });
  }
}
