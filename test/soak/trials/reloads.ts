// The manifests are reloaded under a playing game, and the worker is killed around that moment.
import { cpSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { readCatalog, readMeta } from "@sexton/db";
import { RELOAD_ACTION } from "@sexton/protocol";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { tinyManifests } from "../../faults/rig.ts";
import { Finding } from "../auditor/tally.ts";
import { type LiveWorld, type NamedCommand, POPULATION } from "../live-world.ts";
import { randomCatalog } from "../play/catalogs.ts";
import { mustMatch } from "../twin.ts";
import type { Setting } from "./trial.ts";

const ROUNDS = 4;

function randomManifests(dice: Dice) {
  const { rules, items } = randomCatalog(dice, POPULATION);
  return { rules, dir: tinyManifests(rules, items) };
}

export async function reloads({ dice, seen, start }: Setting): Promise<void> {
  const manifests = randomManifests(dice).dir;
  const world = await start({ manifests });
  const { worker } = world;
  let usualMs = 0;

  for (let round = 0; round < ROUNDS; round++) {
    const { rules, dir } = randomManifests(dice);
    cpSync(dir, manifests, { recursive: true });
    const [reason, startedAt, killing] = [`round ${round}`, performance.now(), round % 2 === 1];
    const reload = worker.client.reloadManifests({ reason });
    // Measured in reloads, so that on any machine some kills come before the swap and some after.
    const end = killing ? sleep(1.5 * usualMs * dice.fraction()).then(() => worker.stop()) : reload;
    const [answer, unanswered] = await Promise.all([reload.catch(() => undefined), playUntil(world, end)]);
    if (killing) await worker.launch();
    else usualMs = performance.now() - startedAt;

    const rows = (await worker.client.audit({ action: RELOAD_ACTION })).filter((row) => row.reason === reason);
    if (rows.length > 1 || (answer && answer.tick !== rows[0]?.tick))
      throw new Finding(`A reload that was answered with tick ${answer?.tick} left ${rows.length} audit rows`);
    seen.add(killing ? "kills around a reload" : "reloads", 1);
    // A start reads the same folder, so the world is on the new manifests either way.
    mustMatch("The world runs on other rules than its folder's", world.read(readCatalog).rules, rules);
    world.noteManifests(rows[0]?.tick ?? world.read(readMeta).tick + 1, rows.length > 0);
    await world.play(unanswered);
    world.audit();
  }
  await world.closeBooks();
}

/** Gives the commands of a request that a kill left unanswered. */
async function playUntil(world: LiveWorld, end: Promise<unknown>): Promise<NamedCommand[]> {
  let over = false;
  const ended = end.finally(() => {
    over = true;
  });
  const keepPlaying = async () => {
    while (!over) {
      const commands = world.randomCommands();
      try {
        await world.play(commands);
      } catch (error) {
        if (!world.worker.process.child.killed) throw error;
        return commands;
      }
    }
    return [];
  };
  const [unanswered] = await Promise.all([keepPlaying(), ended]);
  return unanswered;
}
