// `sexton import` runs beside a playing game. It or the worker is killed midway, and it is run again until it ends.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CommandOf } from "@sexton/protocol";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { STAFF_TOKEN, scratchDir, spawnSexton } from "../../harness/index.ts";
import { Finding } from "../auditor/tally.ts";
import type { LiveWorld } from "../live-world.ts";
import { mustMatch } from "../twin.ts";
import { type Setting, shuffled } from "./trial.ts";

const ACCOUNTS = 200;
/** Makes the import last a few seconds. */
const ENTRIES_PER_TICK = 300;

type Account = Omit<CommandOf<"player.import">, "type">;

function randomAccount(dice: Dice, index: number): Account {
  const charged = (itemId: string) => ({ itemId, quantity: 1, data: { charges: dice.between(0, 999) } });
  const bank = [{ itemId: "shark", quantity: dice.between(1, 5000) }, charged("shark"), charged("great_axe")];
  return {
    playerId: `account-${index}`,
    inventory: [{ itemId: "coins", quantity: dice.between(1, 1_000_000), slot: dice.between(0, 27) }],
    equipment: { weapon: charged("dragon_scimitar") },
    containers: { bank: bank.map((entry, place) => ({ ...entry, slot: 10 * place + dice.between(0, 9) })) },
  };
}

export async function imports({ dice, seen, start }: Setting): Promise<void> {
  const world = await start();
  const { worker } = world;
  const accounts = Array.from({ length: ACCOUNTS }, (_, index) => randomAccount(dice, index));
  const file = join(scratchDir(), "accounts.jsonl");
  writeFileSync(file, accounts.map((account) => JSON.stringify(account)).join("\n"));
  const runImport = (entriesPerTick: number) =>
    spawnSexton(["import", file, "--worker-url", worker.url, "--entries-per-tick", entriesPerTick], {
      env: { SEXTON_STAFF_TOKEN: STAFF_TOKEN },
    });

  for (const [round, victim] of shuffled(dice, ["import", "worker"]).entries()) {
    const { child, exited, output } = runImport(ENTRIES_PER_TICK);
    const awaited = `account-${(round * ACCOUNTS) / 4 + dice.between(0, ACCOUNTS / 10)}`;
    for (let over = false; !(await worker.client.player(awaited)); over = child.exitCode !== null) {
      if (over) throw new Finding(`The import ended without ${awaited}: ${output.stderr}`);
      await world.play();
    }
    if (victim === "import") child.kill("SIGKILL");
    else await worker.stop();
    if ((await exited) !== 0) seen.add(`imports cut short by a kill of the ${victim}`, 1);
    if (victim === "worker") await worker.launch();
  }
  for (const run of ["last", "repeated"]) {
    const { exited, output } = runImport(100 * ENTRIES_PER_TICK);
    if ((await exited) !== 0) throw new Finding(`The ${run} import failed: ${output.stderr}`);
  }
  for (const account of accounts) await checkAccount(world, account);
  await world.closeBooks();
}

/** The auditor is told of each account once, so it objects if one was made twice or in part. */
async function checkAccount(world: LiveWorld, account: Account): Promise<void> {
  const { playerId, inventory, equipment, containers } = (await world.worker.client.player(account.playerId)) ?? {};
  const held = { playerId, inventory, equipment, containers: { bank: containers?.bank } };
  const withoutIds = JSON.stringify(held, (key, value) => (key === "instanceId" ? undefined : value));
  mustMatch("An account differs from its line", JSON.parse(withoutIds), account);
  world.note([{ type: "player.import", ...account }], [{ ok: true, skipped: false }]);
}
