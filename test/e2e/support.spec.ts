import { cpSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, STAFF, saveScreenshots, sharedWorld, test } from "./fixtures/index.ts";

// The built-in world, under rules of this file's own.
const manifests = path.join(tmpdir(), `sexton-support-manifests-${process.pid}`);
const CONTAINERS = { bank: { slots: 2000, stackAll: true }, looting_bag: { slots: 28, onDeath: "drop" } };
const writeRules = (rules: object) => writeFileSync(path.join(manifests, "rules.json"), JSON.stringify(rules));
test.beforeAll(() => {
  cpSync("world", manifests, { recursive: true });
  writeRules({ containers: CONTAINERS });
});
test.afterAll(() => rmSync(manifests, { recursive: true }));

const world = sharedWorld({ flags: ["--manifests", manifests] });

const TOWN = { x: 12, y: 0, z: -4 };
const WILDERNESS = { x: 150, y: 0, z: 10 };
/** A death in town keeps the first two and one shark. */
const LOADOUT = { dragon_scimitar: 1, rune_platebody: 1, shark: 10, coins: 50_000 };

async function join(name: string, { playerId = name.toLowerCase(), position = TOWN, items = LOADOUT as object } = {}) {
  await world.send({ type: "player.join", playerId, name, position });
  await world.sendAll(
    Object.entries(items).map(([itemId, quantity]) => ({ type: "item.grant", playerId, itemId, quantity })),
  );
  return playerId;
}

async function pickUp(playerId: string, itemId: string) {
  const { groundItems } = await world.client.snapshot();
  const entityId = groundItems.findLast((stack) => stack.itemId === itemId)?.entityId ?? "none";
  await world.send({ type: "item.pickup", playerId, entityId });
}

/** Types into the search box, which may not yet hear its shortcut on a page that has only just loaded. */
async function search(page: Page, text: string, shortcut = "/") {
  const box = page.getByRole("combobox", { name: "Name or id" });
  await expect(async () => {
    await page.keyboard.press(shortcut);
    await expect(box).toBeFocused({ timeout: 1000 });
  }).toPass();
  await box.fill(text);
}

const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const title = (page: Page) => page.getByRole("heading", { level: 1 });

async function check(page: Page, name: string) {
  await expectAccessible(page);
  await saveScreenshots(page, name);
}

test("an empty world says so on each page, and an unknown id is not found", async ({ page }) => {
  await world.open(page, "viewer", "/players");
  await expect(page.getByText("Nobody has joined yet")).toBeVisible();
  await check(page, "players-empty");
  await page.goto(world.url("/deaths"));
  await expect(page.getByText("Nobody has died yet")).toBeVisible();
  await check(page, "deaths-empty");
  await page.goto(world.url("/deaths/death_404"));
  await expect(page.getByText("No death has the id death_404.")).toBeVisible();
  await search(page, "nobody");
  await expect(page.getByText("No player has that in their name")).toBeVisible();
  await check(page, "search-empty");
});

test("part of an offline player's name leads to their death and its standing gravestone", async ({ page }) => {
  const playerId = await join("Marigold");
  const { deathId } = await world.send({ type: "player.kill", playerId, killedBy: "Goblin" });
  await world.send({ type: "player.respawn", playerId });
  await world.send({ type: "player.leave", playerId });

  await world.open(page, "support", "/players");
  await expect(page.getByRole("row", { name: /Marigold.*Offline.*In gravestone/ })).toBeVisible();
  await check(page, "players");
  await search(page, "rigol");
  await expect(page.getByRole("option", { name: /Marigold.*Offline.*last died/ })).toBeVisible();
  await check(page, "search");
  await page.keyboard.press("Enter");
  await expect(title(page)).toHaveText("Marigold");

  await section(page, "Deaths").getByRole("link", { name: deathId }).click();
  await expect(title(page)).toHaveText("Death of Marigold");
  await expect(page.getByRole("row", { name: "Coins 50,000 50,000 In gravestone" })).toBeVisible();
  await expect(page.getByRole("row", { name: "Dragon scimitar 1 60,000 Kept" })).toBeVisible();
  await expect(section(page, "Timeline")).toContainText(/Next: the gravestone falls.*\d:\d\d left/);
  await expect(page.getByRole("button", { name: "Extend" })).toBeVisible();
  await check(page, "death-gravestone");
});

test("a taken item names its taker, and the list of deaths filters by its URL", async ({ page }) => {
  const killerId = await join("Bandit", { items: {} });
  const playerId = await join("Victim", { position: WILDERNESS });
  const { deathId } = await world.send({ type: "player.kill", playerId, killerId });
  await pickUp(killerId, "dragon_scimitar");
  const loadout = [{ itemId: "shark", quantity: 1 }];
  await world.send({ type: "staff.testDeath", loadout, position: TOWN, actor: "Dana", reason: "A trial" });

  await world.open(page, "viewer", "/deaths");
  await expect(page.getByRole("row").getByText("Test", { exact: true })).toBeVisible();
  await check(page, "deaths");
  await page.getByLabel("Zone").selectOption("Wilderness");
  await expect(page).toHaveURL(/zoneType=WILDERNESS/);
  await expect(page.getByRole("link", { name: /^death_/ })).toHaveText([deathId]);

  // Enter comes before the hits do.
  await search(page, deathId, "Control+k");
  await page.keyboard.press("Enter");
  const taken = page.getByRole("row", { name: "Dragon scimitar 1 60,000 Taken by Bandit" });
  await expect(taken).toBeVisible();
  await check(page, "death-taken");
  await taken.getByRole("link", { name: "Bandit" }).click();
  await expect(section(page, "Item history")).toContainText("Picked up Dragon scimitar at 150, 10, left by Victim");
});

test("the overview marks a test death's gravestone", async ({ page }) => {
  const loadout = [{ itemId: "shark", quantity: 5 }];
  await world.send({ type: "staff.testDeath", loadout, position: TOWN, actor: "Dana", reason: "A trial" });
  await world.client.ticks(10);
  await world.open(page, "viewer", "/");
  const gravestones = page.getByRole("table", { name: "Gravestones next to fall" });
  await expect(gravestones.getByText("Test", { exact: true }).first()).toBeVisible();
});

test("a player who logged out dead is shown waiting, and can be respawned from the death's page", async ({ page }) => {
  const playerId = await join("Quitter");
  const { deathId } = await world.send({ type: "player.kill", playerId, killedBy: "Goblin" });
  await world.send({ type: "player.leave", playerId });
  await world.open(page, "support", `/deaths/${deathId}`);
  await expect(section(page, "Timeline")).toContainText("Next: they respawn at login");
  await saveScreenshots(page, "death-locked");

  await page.getByRole("button", { name: "Force respawn" }).click();
  await page.getByLabel("Reason").fill("Stuck dead");
  await page.getByRole("dialog").getByRole("button", { name: "Force respawn" }).click();
  await expect(section(page, "Timeline")).toContainText("Next: their delivery arrives once they log in");
});

test("item history tells where a drop went, and a delivery tells what it waits for", async ({ page }) => {
  const [playerId, bob] = [await join("Butterfingers"), await join("Bob", { items: {} })];
  await world.send({ type: "item.equip", playerId, itemId: "dragon_scimitar" });
  await world.send({ type: "item.drop", playerId, itemId: "shark", quantity: 3 });
  await world.client.ticks(100);
  for (let unit = 0; unit < 3; unit++) await pickUp(bob, "shark");
  await world.send({ type: "player.leave", playerId });
  const items = [{ itemId: "shark", quantity: 3 }];
  await world.send({ type: "staff.compensate", playerId, items, actor: "Sam", reason: "A slip", ticket: "T-7" });

  await world.open(page, "support", `/players/${playerId}`);
  const history = section(page, "Item history");
  await expect(history).toContainText("Dropped Shark × 3 at 12, -4; picked up by Bob");
  await expect(section(page, "Pending delivery")).toContainText("Waiting for them to log in.");
  await expect(section(page, "Restores and compensations")).toContainText("Sam: “A slip” · ticket T-7");
  await check(page, "player");

  await history.getByLabel("Item", { exact: true }).fill("scim");
  await expect(page).toHaveURL(/item=scim/);
  await expect(history.getByRole("row")).toHaveText([/What happened/, /Equipped Dragon/, /Was given Dragon/]);
});

test("markup in a name or id stays text, and any id works in a link", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const ids = [markup, "a/b.c?d#e", "100%25 sure%", "~.."];
  for (const playerId of ids) await join(`${markup} ${ids.indexOf(playerId)}`, { playerId, items: {} });
  await world.open(page, "viewer", "/players");
  for (const [index, playerId] of ids.entries()) {
    await search(page, playerId);
    await page.keyboard.press("Enter");
    await expect(title(page)).toHaveText(`img src=x onerror=alert(1) ${index}`);
    await page.reload();
    await expect(page.getByRole("main").getByText(playerId, { exact: true })).toBeVisible();
    await expect(page.locator("main img")).toHaveCount(0);
  }
  await check(page, "player-new");
});

test("a 2 s tick shows on the page of a death at that moment", async ({ page }) => {
  const playerId = await join("Laggy");
  await world.client.fault({ fault: "slow_tick", ms: 2000 });
  const { deathId } = await world.send({ type: "player.kill", playerId });
  const { tick } = await world.client.death(deathId);
  await world.client.ticks(1);

  await world.open(page, "support", `/deaths/${deathId}`);
  const health = section(page, "Tick health");
  await expect(health).toContainText("The server lagged.");
  await expect(health.getByTitle(`Tick ${tick}: `)).toHaveAttribute("title", /: ([2-9]|\d\d)(\.\d)? s$/);
  await expect(health.getByRole("link", { name: "Open in Ops" })).toHaveAttribute("href", /^\/ops\?/);
  await check(page, "death-lag");
});

test("from a name to an audited restore takes at most six clicks", async ({ page }) => {
  const playerId = await join("Unlucky", { position: WILDERNESS, items: { shark: 2, coins: 500 } });
  const { deathId } = await world.send({ type: "player.kill", playerId });
  await world.client.ticks(200);
  await world.open(page, "support", "/players");
  await expect(page.getByRole("link", { name: "Unlucky" })).toBeVisible();

  // The long way round, by mouse alone and through the player's page.
  await page.getByRole("button", { name: "Search" }).click();
  await page.keyboard.type("unluck");
  await page.getByRole("option", { name: /^Unlucky/ }).click();
  await section(page, "Deaths").getByRole("link", { name: deathId }).click();
  await page.getByRole("button", { name: "Restore…" }).click();
  await expect(page.getByLabel("Reason")).toBeFocused();
  await page.keyboard.type("Lost in a lag spike");
  await page.getByRole("dialog").getByRole("button", { name: "Restore", exact: true }).click();

  const audited = async () => JSON.stringify(await world.client.audit({ playerId, action: "staff.restore" }));
  await expect.poll(audited).toContain(`"actor":"${STAFF.support.name}"`);
  await page.reload();
  await expect(page.getByRole("row", { name: "Shark 2 1,600 Restored" })).toBeVisible();
  await expect(section(page, "Timeline")).toContainText(`Restored by ${STAFF.support.name}`);
  await check(page, "death-restored");
});

test("an inventory is drawn by slot, and a full bank is searched", async ({ page }) => {
  const playerId = "hoarder";
  const charged = (charges: number) => ({ itemId: "dragon_scimitar", quantity: 1, data: { charges } });
  const bank = [...Array.from({ length: 1999 }, (_, slot) => charged(slot)), { itemId: "shark", quantity: 5000 }];
  const inventory = [
    { ...charged(2500), slot: 6 },
    { itemId: "coins", quantity: 2_147_483_647, slot: 27 },
  ];
  await world.send({ type: "player.import", playerId, name: "Hoarder", inventory, containers: { bank } });
  const instanceId = (await world.client.player(playerId)).inventory[0]?.instanceId;

  await world.open(page, "viewer", `/players/${playerId}`);
  const slots = page.getByRole("list", { name: "Slots" }).getByRole("listitem");
  await expect(slots).toHaveCount(28);
  await expect(slots.nth(0)).toContainText("Empty");
  await expect(slots.nth(6)).toContainText("Dragon scimitar");
  await expect(slots.nth(27)).toContainText("Coins× 2,147,483,647");
  await expect(section(page, "Inventory")).toContainText(`charges: 2500 · id ${instanceId}`);
  await expect(section(page, "bank")).toContainText("2,000 of 2,000 slots");
  await check(page, "player-bank");

  await page.getByRole("searchbox", { name: "Search bank" }).fill("sha");
  await expect(page).toHaveURL(/bank\.search=sha/);
  await expect(section(page, "bank").getByRole("row")).toHaveText([/Slot/, /1999Shark × 5,000/]);

  writeRules({ containers: { looting_bag: CONTAINERS.looting_bag } });
  await world.client.reloadManifests();
  await expect(section(page, "bank")).toContainText("The rules have no such container.");
});

test("a death on a layer says which rules applied, and its pile is only on that layer's map", async ({ page }) => {
  const playerId = await join("Skulled", { position: { ...WILDERNESS, x: 160, layer: "cave/2" } });
  await world.send({ type: "item.grant", playerId, itemId: "bones", quantity: 1, container: "looting_bag" });
  await world.send({ type: "item.grant", playerId, itemId: "rune_platebody", quantity: 1, data: { wear: 3 } });
  const { deathId } = await world.send({ type: "player.kill", playerId, itemsKept: 1 });

  await world.open(page, "viewer", `/deaths/${deathId}`);
  await expect(section(page, "Rules that applied")).toContainText(/keep its 1 most valuable unit.*looting_bag/);
  await expect(section(page, "Items")).toContainText("wear: 3 · id ");
  await check(page, "death-rules");

  await page.goto(world.url("/map?view=160,10,20,20"));
  await expect(page.getByRole("checkbox", { name: /^Piles \d/ })).toBeVisible();
  await expect(page.getByRole("link", { name: /^Pile at 160, 10/ })).toHaveCount(0);
  await page.getByLabel("Layer").selectOption("cave/2");
  await expect(page).toHaveURL(/layer=cave/);
  await page.reload();
  await check(page, "map-layer");
  await page.getByRole("link", { name: "Pile at 160, 10 @ cave/2" }).click();
  await expect(section(page, "Stacks")).toContainText("wear: 3 · id ");
});
