// The part of a stored world that uses slots, containers, item data, layers, death rules and a reload.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "@sexton/protocol";
import { TOWN, WILDERNESS } from "@sexton/sim/testing";
import { joinWith, STAFF, type TestWorker } from "../../harness/index.ts";

const UPSTAIRS = { ...TOWN, y: 3.125, layer: "floor-1" };
const CAVE = { ...WILDERNESS, layer: "cave-7" };

const sword = (charges: number) => ({ itemId: "dragon_scimitar", quantity: 1, data: { charges, name: "Zoë's" } });
const grant = (playerId: string, item: object) => ({ type: "item.grant", playerId, ...item }) as Command;
const exchange = (from: string, ...moves: object[]) =>
  ({ type: "item.exchange", reason: "bank", moves: moves.map((move) => ({ from, to: from, ...move })) }) as Command;

async function reloadWithNewRules(worker: TestWorker, manifests: string): Promise<void> {
  const edit = (name: string, change: (content) => unknown) => {
    const file = join(manifests, name);
    writeFileSync(file, JSON.stringify(change(JSON.parse(readFileSync(file, "utf8")))));
  };
  const containers = { bank: { slots: 800, stackAll: true }, bag: { slots: 5, onDeath: "drop" } };
  const onDeath = { goblin_mail: "keep", redwood_logs: "destroy" };
  edit("rules.json", (rules) => ({ ...rules, containers, bindUntradeables: true, gravestonePausesOffline: true }));
  edit("items.json", (items) => items.map((item) => ({ ...item, onDeath: onDeath[item.id] })));
  const nodes = [1, 2].map((x) => ({ resourceId: "copper_rock", position: { ...UPSTAIRS, x } }));
  edit("world-areas.json", ({ areas }) => ({ areas: { ...areas, town: { ...areas.town, resources: nodes } } }));
  await worker.client.reloadManifests();
}

/** Plays what is over by the time that the world is stored. Gives the rest, for its last ticks. */
export async function playInventories(worker: TestWorker, manifests: string) {
  await reloadWithNewRules(worker, manifests);
  const instanceOf = async (playerId: string) =>
    (await worker.client.player(playerId)).inventory.find((held) => held.data).instanceId;
  const kill = async (playerId: string, more = {}) =>
    (await worker.ok({ type: "player.kill", playerId, ...more })).deathId;

  await worker.ok(
    { type: "resource.remove", nodeId: (await worker.client.snapshot()).resources[0].nodeId },
    {
      type: "player.import",
      playerId: "imported",
      position: UPSTAIRS,
      inventory: [{ itemId: "coins", quantity: 12, slot: 27 }],
      equipment: { weapon: sword(1) },
      containers: { bank: [{ itemId: "shark", quantity: 70, slot: 799 }, sword(2)] },
    },
    ...["skulled", "robbed"].flatMap((playerId, index) => [
      ...joinWith(playerId, { shark: 2, goblin_mail: 1, redwood_logs: 5, quest_key: 1 }, { ...CAVE, z: index * 5 }),
      grant(playerId, sword(3 + index)),
      grant(playerId, { itemId: "coins", quantity: 9, container: "bag" }),
    ]),
    ...joinWith("robber", {}, CAVE),
  );
  await worker.ok({
    type: "item.update",
    playerId: "skulled",
    instanceId: await instanceOf("skulled"),
    data: { charges: 0 },
  });
  const deaths = {
    skulled: await kill("skulled", { itemsKept: 0 }),
    robbed: await kill("robbed", { itemsKept: 0, killerId: "robber" }),
  };
  const { entityId } = (await worker.client.pile(`250_5@${CAVE.layer}`)).items.find((stack) => stack.data);
  await worker.ok({ type: "item.pickup", playerId: "robber", entityId });
  await worker.client.ticks(45);
  await worker.ok(
    { type: "staff.restore", deathId: deaths.skulled, ...STAFF },
    { type: "staff.restore", deathId: deaths.robbed, includeTaken: true, ...STAFF },
  );

  return async () => {
    await worker.ok(
      ...joinWith("away", { shark: 4, arrows: 30 }, UPSTAIRS),
      grant("away", sword(5)),
      { type: "item.equip", playerId: "away", itemId: "dragon_scimitar" },
      ...joinWith("banker", { shark: 6, coins: 90, arrows: 20 }, UPSTAIRS),
      { type: "item.equip", playerId: "banker", itemId: "arrows" },
      grant("banker", sword(6)),
      grant("banker", { ...sword(7), container: "bank" }),
    );
    const away = await kill("away", { itemsKept: 0 });
    await worker.ok({ type: "player.respawn", playerId: "away" }, { type: "player.leave", playerId: "away" });
    // In the last ticks, so that these are in the ledger and not yet in the saved holdings.
    await worker.ok(
      exchange(
        "banker",
        { itemId: "shark", quantity: 2, toContainer: "bank" },
        { itemId: "shark", quantity: 1, fromSlot: 4, toContainer: "bag" },
      ),
      exchange("banker", { itemId: "arrows", quantity: 5, fromContainer: "equipment", to: "robber" }),
      exchange("banker", { itemId: "coins", quantity: 40, to: "imported", toContainer: "bank" }),
      { type: "item.arrange", playerId: "banker", from: 5, to: 20 },
      { type: "item.arrange", playerId: "banker", container: "bank", from: 0, to: 1 },
      { type: "item.update", playerId: "banker", instanceId: await instanceOf("banker"), data: { charges: 5 } },
      { type: "ground.spawn", position: UPSTAIRS, ...sword(8) },
    );
    return { ...deaths, away };
  };
}
