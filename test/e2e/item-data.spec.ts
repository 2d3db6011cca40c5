// A game that has a bank, charged weapons and death rules.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { button, confirm, expect, look, sharedWorld, test } from "./fixtures/index.ts";

const TRIDENT = { id: "test_trident", name: "Trident of the deep", value: 90_000, equipSlot: "weapon" };
const ORB = { id: "test_orb", name: "Fragile orb", value: 500, onDeath: "destroy" };
const CONTAINERS = { bank: { slots: 800, stackAll: true }, looting_bag: { slots: 28, onDeath: "drop" } };

const manifests = join(tmpdir(), `sexton-e2e-manifests-${process.pid}`);
const write = (file, content) => writeFileSync(join(manifests, file), JSON.stringify(content));
test.beforeAll(() => {
  cpSync("world", manifests, { recursive: true });
  write("rules.json", { containers: CONTAINERS, groundDespawnTicks: 20, lootProtectionTicks: 10 });
  write("items/test.json", [TRIDENT, ORB]);
});
test.afterAll(() => rmSync(manifests, { recursive: true }));
const world = sharedWorld({ flags: ["--manifests", manifests] });

const list = (scope, name) => scope.getByRole("list", { name, exact: true });
const trident = { itemId: TRIDENT.id, quantity: 1 };
const moving = (playerId, containers) => ({
  type: "item.exchange",
  reason: "bank",
  moves: [{ from: playerId, to: playerId, ...trident, ...containers }],
});

test("a charged weapon goes from a bank through a skulled death, a despawn and a restore, and is the same", async ({
  page,
}) => {
  const playerId = "ysolde";
  await world.sendAll([
    { type: "player.join", playerId, name: "Ysolde" },
    { type: "item.grant", playerId, ...trident, container: "bank", data: { charges: 2500 } },
    { type: "item.grant", playerId, itemId: ORB.id, quantity: 1 },
    { type: "item.grant", playerId, itemId: "shark", quantity: 3 },
  ]);
  const [{ instanceId }] = (await world.client.player(playerId)).containers.bank;
  await world.open(page, "admin", `/players/${playerId}`);
  await expect(page.getByText(`charges: 2500 · id ${instanceId}`).first()).toBeVisible();

  const results = await world.sendAll([
    moving(playerId, { fromContainer: "bank" }),
    { type: "item.equip", playerId, itemId: TRIDENT.id },
    { type: "item.update", playerId, instanceId, data: { charges: 2417 } },
    { type: "player.kill", playerId, position: { x: 150, y: 0, z: 1 }, itemsKept: 0 },
  ]);
  await world.client.ticks(25);
  expect((await world.client.pile({ x: 150, z: 1 })).items).toEqual([]);

  const shown = `${TRIDENT.name}charges: 2417 · id ${instanceId}`;
  await page.goto(world.url(`/deaths/${results.at(-1).deathId}`));
  await button(page, "Restore…").click();
  const dialog = page.getByRole("dialog");
  await expect(list(dialog, "Recreated").getByRole("listitem")).toContainText([shown, "Shark × 3", ORB.name]);
  await look(page, "restore-unit");
  await confirm(page, "Restore", "Lag spike");
  await expect(list(dialog, "Arrived")).toContainText(shown);
  await look(page, "restore-unit-done");
  const { inventory } = await world.client.player(playerId);
  expect(inventory).toContainEqual(expect.objectContaining({ ...trident, instanceId, data: { charges: 2417 } }));

  await world.send({ type: "item.update", playerId, instanceId, data: { charges: 2400 } });
  await world.send(moving(playerId, { toContainer: "bank" }));
  await button(dialog, "Done").click();
  await button(page, "Reclaim").click();
  await expect(list(dialog, "From the bank")).toContainText(`charges: 2400 · id ${instanceId}`);
  await look(page, "reclaim-unit");
  await confirm(page, "Ask for approval", "Restored in error");
  await expect(dialog).toBeHidden();
  await world.open(page, "secondAdmin", "/approvals");
  await page.getByRole("link", { name: /^Reclaim \d/ }).click();
  await expect(page.getByText(`charges: 2400 · id ${instanceId}`).first()).toBeVisible();
  await button(page, "Approve").click();
  await confirm(page, "Approve", "Agreed");
  await expect(dialog).toBeHidden();
  expect((await world.client.player(playerId)).containers.bank).toEqual([]);
});

test("the approver of a minted unit sees its data, and which unit it copies", async ({ page }) => {
  const [playerId, killerId, position] = ["bram", "cuthbert", { x: 150, y: 0, z: 2 }];
  const results = await world.sendAll([
    { type: "player.join", playerId, name: "Bram" },
    { type: "player.join", playerId: killerId, name: "Cuthbert" },
    { type: "item.grant", playerId, ...trident, data: { charges: 40 } },
    { type: "player.kill", playerId, killerId, position },
    { type: "player.respawn", playerId },
  ]);
  const [{ entityId, instanceId }] = (await world.client.pile(position)).items;
  await world.send({ type: "item.pickup", playerId: killerId, entityId });

  await world.open(page, "support", `/deaths/${results.at(-2).deathId}`);
  await button(page, "Restore…").click();
  await list(page, "Taken by other players").getByRole("checkbox", { name: instanceId }).check();
  await confirm(page, "Ask for approval", "Killed through a wall");
  const request = await page.getByRole("dialog").getByRole("link", { name: "request" }).getAttribute("href");

  await world.open(page, "admin", request);
  await expect(list(page, "Minted")).toContainText(`charges: 40 · gets a new idA copy of ${instanceId}`);
  await look(page, "approve-copy");
  await button(page, "Approve").click();
  await confirm(page, "Approve", "Seen in the replay");
  await expect(list(page, "Arrived")).toContainText(`A copy of ${instanceId}`);
  const [copy] = (await world.client.player(playerId)).inventory;
  await expect(list(page, "Arrived")).toContainText(`charges: 40 · id ${copy.instanceId}`);
  await look(page, "approve-copy-done");
});

test("the lab takes data, containers, a layer and a count to keep, and says which rules applied", async ({ page }) => {
  await world.open(page, "developer", `/lab?item=${TRIDENT.id}:worn&item=${ORB.id}&item=rune_platebody&x=150&z=0`);
  await button(page, `Options for ${TRIDENT.name}`).click();
  await page.getByLabel("Data").fill("{charges: 9}");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("must be a JSON object");
  await page.getByLabel("Data").fill('{"charges": 9}');
  await look(page, "lab-options");
  await button(page, "Save").click();
  await button(page, "Options for Rune platebody").click();
  await page.getByLabel("Container").selectOption("looting_bag");
  await button(page, "Save").click();
  await page.getByLabel("Units kept").fill("2");
  await page.getByRole("textbox", { name: "Layer" }).fill("cave");

  await expect(list(page, "Kept")).toHaveText(/^Trident of the deepcharges: 9/);
  await expect(list(page, "Dropped")).toHaveText(/^Rune platebody/);
  await expect(list(page, "Destroyed")).toHaveText(/^Fragile orb/);
  await expect(page.getByRole("region", { name: "Rules that applied" })).toContainText(/2 most valuable.*looting_bag/);
  await button(page, "Simulate").click();
  await expect(page.getByRole("region", { name: "Lock" })).toContainText(`To be kept${TRIDENT.name}`);
  await look(page, "lab-rules");

  await button(page, "Trigger").click();
  await confirm(page, "Trigger", "Trying a skull");
  await page.waitForURL("**/deaths/*");
  expect(await world.client.death(page.url().split("/").at(-1))).toMatchObject({
    position: { layer: "cave" },
    rules: { itemsKept: 2, droppedContainers: ["looting_bag"] },
  });
});

test("an admin reloads the manifests that were shown, and sees the problems of broken ones", async ({ page }) => {
  const dialog = page.getByRole("dialog");
  write("items/test.json", [{ ...TRIDENT, value: -1 }]);
  await world.open(page, "admin", "/ops");
  await button(page, "Reload manifests…").click();
  await expect(dialog.getByRole("region", { name: "Problems" })).toContainText("test.json");
  await expect(button(dialog, "Reload")).toBeDisabled();
  await look(page, "reload-problems");
  await button(dialog, "Cancel").click();

  const net = { id: "test_net", name: "Drift net", value: 5 };
  write("items/test.json", [{ ...TRIDENT, value: 95_000 }, net]);
  await button(page, "Reload manifests…").click();
  await expect(list(dialog, "Repriced")).toContainText("90,000 → 95,000");
  await expect(list(dialog, "Added")).toContainText(net.name);
  await expect(list(dialog, "Removed")).toContainText(ORB.name);
  await look(page, "reload");

  write("items/test.json", [{ ...TRIDENT, value: 1 }, net]);
  await confirm(page, "Reload", "Weekly prices");
  await expect(dialog.getByRole("alert")).toContainText("changed since this preview");
  await expect(list(dialog, "Repriced")).toContainText("90,000 → 1");
  await button(dialog, "Reload").click();
  await expect(page.getByText("The world runs on the new manifests")).toBeVisible();

  await page.goto(world.url("/audit?action=staff.reloadManifests"));
  await expect(page.getByRole("row", { name: "Reload manifests" })).toHaveText([/Ada Admin.*Weekly prices/]);
});
