import { type SextonClient, SextonError } from "@sexton/client";
import { UserError } from "@sexton/protocol";
import { type CatalogIndex, type DeathSetup, type Loadout, loadoutOf, previewOf, type Rules } from "@sexton/sim";
import { COMMAND_LINE_ACTOR } from "@sexton/staff";
import { describeFailure, type StaffClientFlags, staffClient } from "../staff-client.ts";

/** A running world, as `sexton test-death` uses it. Every failure is a `UserError`. */
export class LiveWorld {
  readonly #client: SextonClient;

  constructor(flags: StaffClientFlags) {
    this.#client = staffClient(flags, "A live test death");
  }

  async loadoutOf(playerId: string, rules: Rules): Promise<Loadout> {
    const player = await this.#client.player(playerId).catch(explain);
    if (!player) throw new UserError(`There is no player ${JSON.stringify(playerId)} in the running world.`);
    return loadoutOf(player, rules);
  }

  async trigger(catalog: CatalogIndex, setup: DeathSetup, reason: string) {
    const command = { ...setup, type: "staff.testDeath", actor: COMMAND_LINE_ACTOR, reason } as const;
    const result = await this.#client.send(command).catch(explain);
    if (!result.ok) throw new UserError(result.message);
    const death = await this.#client.death(result.deathId).catch(explain);
    if (!death) throw new UserError(`The worker no longer knows of ${result.deathId}.`);
    return { death, preview: previewOf(catalog, death) };
  }
}

function explain(error: unknown): never {
  if (!(error instanceof SextonError)) throw error;
  const doubt = error.mayHaveRun ? " The test death may or may not have happened." : "";
  throw new UserError(describeFailure(error) + doubt);
}
