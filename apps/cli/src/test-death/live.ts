import { existsSync } from "node:fs";
import { createClient, type SextonClient, SextonError } from "@sexton/client";
import { dataFiles, UserError } from "@sexton/db";
import { COMMAND_LINE_ACTOR } from "@sexton/db/staff";
import { type CatalogIndex, type DeathSetup, type Loadout, loadoutOf, previewOf } from "@sexton/sim";
import { tokensOf } from "@sexton/worker";
import { secretsFromEnvironment } from "../flags/environment.ts";
import { existingDataDirOf, type SharedFlags } from "../flags/shared.ts";

/** A running world, as `sexton test-death` uses it. Every failure is a `UserError`. */
export class LiveWorld {
  readonly #client: SextonClient;

  constructor(flags: SharedFlags & { workerUrl: string }) {
    const dataDir = existingDataDirOf(flags);
    const { staffToken } = secretsFromEnvironment();
    // Checked first, because `tokensOf` would make new tokens, which the running worker doesn't know.
    if (!staffToken && !existsSync(dataFiles(dataDir).tokens)) {
      throw new UserError(
        "A live test death needs the staff token: set SEXTON_STAFF_TOKEN, or name the world's --data.",
      );
    }
    const [token] = tokensOf("staff", { dataDir, staffToken });
    this.#client = createClient({ url: flags.workerUrl, token, retry: false });
  }

  async loadoutOf(playerId: string): Promise<Loadout> {
    const player = await this.#client.player(playerId).catch(explain);
    if (!player) throw new UserError(`There is no player ${JSON.stringify(playerId)} in the running world.`);
    return loadoutOf(player);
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
  if (error.status === 401) throw new UserError("The worker refused the staff token. Is --data that of this world?");
  throw new UserError(`${error.message}.${error.mayHaveRun ? " The test death may or may not have happened." : ""}`);
}
