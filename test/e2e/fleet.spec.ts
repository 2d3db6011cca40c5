import type { Page } from "@playwright/test";
import { countUnits } from "@sexton/sim";
import type { TestMachine } from "../harness/index.ts";
import { sharedFleet } from "./fixtures/fleet.ts";
import { button, confirm, expect, expectNothingCut, look, PASSWORD, STAFF, test } from "./fixtures/index.ts";

const fleet = sharedFleet(["alder", "birch"]);
const alder = () => fleet.machine("alder");
const birch = () => fleet.machine("birch");

const WILDERNESS = { x: 150, y: 0, z: 10 };

const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const title = (page: Page) => page.getByRole("heading", { level: 1 });
const worldRow = (page: Page, id: string) =>
  page.getByRole("table", { name: "Worlds" }).getByRole("row", { name: new RegExp(`^(World)? ?${id}`) });

async function check(page: Page, name: string) {
  await look(page, name);
  await expectNothingCut(page);
}

async function join({ worker }: TestMachine, name: string, items = {}) {
  const playerId = name.toLowerCase();
  const grants = Object.entries(items).map(([itemId, quantity]) => ({
    type: "item.grant",
    playerId,
    itemId,
    quantity,
  }));
  await worker.ok({ type: "player.join", playerId, name }, ...grants);
  return playerId;
}

async function hop(playerId: string, from: TestMachine, to: TestMachine) {
  await from.worker.ok({ type: "player.leave", playerId });
  expect(await from.game.hop(playerId, { toWorld: to.id, to: to.game })).toMatchObject({ ok: true });
  await to.worker.ok({ type: "player.join", playerId });
}

const die = ({ worker }: TestMachine, playerId: string, killedBy: string) =>
  worker.ok({ type: "player.kill", playerId, killedBy, position: WILDERNESS }, { type: "player.respawn", playerId });

async function held({ worker }: TestMachine, playerId: string, itemId: string) {
  const { inventory, delivery } = await worker.client.player(playerId);
  return countUnits([...inventory, ...delivery], itemId);
}

test.afterEach(() => birch().thaw());

test("the console can't see any world's folder", () => {
  const seen = fleet.foldersSeen();
  test.skip(seen === undefined, "Hiding a folder from a process takes Linux's user namespaces.");
  expect(seen).toEqual({ byTest: ["alder", "birch"], byConsole: [] });
});

test("with one sign-in, a death is restored on one world while another is frozen", async ({ page }) => {
  const playerId = await join(alder(), "Maud", { shark: 10 });
  await die(alder(), playerId, "Troll");
  await join(birch(), "Maudlin");
  birch().freeze();

  await page.goto(fleet.url("/"));
  await page.getByLabel("Email").fill(STAFF.support.email);
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Sign in").click();
  await expect(worldRow(page, "alder")).toContainText("Healthy");
  await expect(worldRow(page, "birch")).toContainText("Not answering");
  await check(page, "worlds");

  await page.getByRole("button", { name: "Search" }).click();
  await page.getByRole("combobox").fill("mau");
  await expect(page.getByText("This leaves out birch.")).toBeVisible();
  await look(page, "fleet-search");
  await page.getByRole("option", { name: /^Maud.*alder/ }).click();
  await expect(section(page, "Deaths")).toContainText("This leaves out birch.");
  await section(page, "Deaths").getByRole("link", { name: "death_1" }).click();
  await expect(page).toHaveURL(fleet.url("/w/alder/deaths/death_1"));
  await button(page, "Restore…").click();
  await confirm(page, "Restore", "Lag spike");
  await expect(page.getByRole("dialog").getByRole("list", { name: "Arrived" })).toContainText("Shark × 10");
  expect(await held(alder(), playerId, "shark")).toBe(10);
  await button(page.getByRole("dialog"), "Done").click();

  birch().thaw();
  await page.getByRole("link", { name: "Worlds", exact: true }).click();
  await expect(worldRow(page, "birch")).toContainText("Healthy");
  await worldRow(page, "birch").getByRole("link").click();
  await page.getByRole("link", { name: "Players", exact: true }).click();
  await expect(page.getByRole("link", { name: "Maudlin" })).toBeVisible();
});

test("a player's page, their history and a trace go on across a hop, and a parcel follows them", async ({ page }) => {
  const victim = await join(alder(), "Vic", { coins: 900 });
  const playerId = await join(alder(), "Rowan");
  const fence = await join(birch(), "Fenn");
  const give = ({ worker }: TestMachine, from: string, to: string, quantity: number) =>
    worker.ok({ type: "item.exchange", reason: "trade", moves: [{ from, to, itemId: "coins", quantity }] });
  await die(alder(), playerId, "Goblin");
  await give(alder(), victim, playerId, 900);
  await hop(playerId, alder(), birch());
  await give(birch(), playerId, fence, 600);
  await die(birch(), playerId, "Dragon");
  const items = [{ itemId: "shark", quantity: 2 }];
  await alder().worker.ok({
    type: "staff.compensate",
    playerId,
    items,
    actor: "Sam",
    approvedBy: "Ada",
    reason: "Sorry",
  });

  await fleet.open(page, "support", "/w/alder/players/rowan");
  await expect(section(page, "Where they are")).toContainText("They are in birch, since hop 1.");
  await expect(section(page, "Deaths").locator("tbody tr")).toHaveText([/birch.*Dragon/, /alder.*Goblin/]);
  await expect(section(page, "Hops").locator("tbody tr")).toHaveText([/Arrived from alder/, /Left for birch/]);
  await expect(section(page, "Item history")).toContainText("Had Shark × 2 sent after them to birch");
  await expect.poll(() => held(birch(), playerId, "shark")).toBe(2);
  await check(page, "player-away");

  await page
    .getByRole("row", { name: /Left with Coins/ })
    .getByRole("link", { name: "birch" })
    .click();
  await expect(page).toHaveURL(/\/w\/birch\/ledger\/crossing/);
  await expect(section(page, "What moved")).toContainText(/Hop from alder.*Rowan.*Coins × 900/);

  await page.goto(fleet.url("/w/alder/trace?player=vic&from=0"));
  await expect(section(page, "Who has them now")).toContainText(/Fenn.*birch.*Coins × 600/);
  await check(page, "trace-across");
  await page.getByRole("link", { name: "Take back in birch" }).click();
  await page.getByLabel("Take back from Fenn").check();
  await expect(button(page, "Take back…")).toBeVisible();
});

test("an admin calls a transfer back, which waits for its frozen destination", async ({ page }) => {
  for (const [name, toWorld] of [
    ["Wren", "birch"],
    ["Lark", "brich"],
  ]) {
    const playerId = await join(alder(), name, { coins: 40 });
    await alder().worker.ok({ type: "player.leave", playerId }, { type: "player.transferOut", playerId, toWorld });
  }
  const whereabouts = section(page, "Where they are");
  await fleet.open(page, "admin", "/w/alder/players/lark");
  await button(page, "Call back").click();
  await confirm(page, "Call back", "A typo in the game's list of worlds");
  await expect(page.getByLabel("World that doesn't exist")).toHaveAttribute("aria-invalid", "true");
  await look(page, "call-back");
  await page.getByLabel("World that doesn't exist").fill("brich");
  await button(page.getByRole("dialog"), "Call back").click();
  await expect(whereabouts).toContainText("They are in alder, since hop 2.");

  await page.goto(fleet.url("/w/alder/players/wren"));
  await expect(whereabouts).toContainText("Between worlds");
  birch().freeze();
  await button(page, "Call back").click();
  await confirm(page, "Call back", "Stuck on the loading screen");
  await expect(whereabouts).toContainText("Ada Admin called them back");
  await look(page, "call-back-waiting");
  expect(await held(alder(), "wren", "coins")).toBe(0);
  birch().thaw();
  await expect(whereabouts).toContainText("They are in alder, since hop 2.");
  expect(await held(alder(), "wren", "coins")).toBe(40);
});

test("after a restore the check shows what is wrong, and an admin mends it or settles a tie", async ({ page }) => {
  const [playerId, buyer] = [await join(alder(), "Twain", { coins: 30 }), await join(alder(), "Bea")];
  await alder().worker.ok({ type: "item.grant", playerId, itemId: "dragon_scimitar", quantity: 1, data: { kills: 3 } });
  const { deathId } = await alder().worker.ok(
    { type: "item.grant", playerId: buyer, itemId: "shark", quantity: 1 },
    { type: "player.kill", playerId: buyer, position: WILDERNESS },
  );
  await alder().worker.ok({ type: "player.respawn", playerId: buyer });
  const backup = await alder().backUp();
  await fleet.open(page, "admin", `/w/alder/deaths/${deathId}`);
  await button(page, "Restore…").click();
  await confirm(page, "Restore", "Lag spike");
  await button(page.getByRole("dialog"), "Done").click();
  await alder().worker.ok({
    type: "item.exchange",
    reason: "trade",
    moves: [{ from: playerId, to: buyer, itemId: "coins", quantity: 12 }],
  });
  await hop(playerId, alder(), birch());
  await alder().restore(backup);

  await page.goto(fleet.url("/worlds"));
  await expect(worldRow(page, "alder")).toContainText("Restored");
  await page.getByRole("link", { name: "Fleet check" }).first().click();
  await expect(title(page)).toHaveText("Fleet check");
  await button(page, "Check now").click();
  await expect(section(page, "Characters")).toContainText(/twain.*In two worlds/);
  await expect(page.getByRole("row", { name: "coins 30 18" })).toBeVisible();
  await expect(section(page, "Units that exist twice")).toContainText("dragon_scimitar");
  await expect(section(page, "Forgotten requests")).toContainText("bea");
  const metrics = async () => (await fetch(fleet.url("/metrics"))).text();
  expect(await metrics()).toContain('sexton_fleet_check_findings{kind="in_two_worlds"} 1');
  // The background work counts this, in another of Next's bundles.
  expect(await metrics()).toContain("sexton_fleet_parcels_carried_total 1");
  await check(page, "fleet-check");

  await button(page, "Mend").click();
  await confirm(page, "Mend", "alder lost its disk");
  await expect(page.getByText("Every character is in exactly one world.")).toBeVisible();
  await look(page, "fleet-check-mended");
  expect([await held(alder(), playerId, "coins"), await held(birch(), playerId, "coins")]).toEqual([0, 18]);

  // Hops are opened without a mend, so the world makes hop 1 a second time.
  await alder().restore(backup);
  const { fenced } = JSON.parse((await fleet.worlds.check("--json")).stdout);
  await alder().worker.ok(
    { type: "staff.liftFence", restoreId: fenced[0].restoreId, actor: "Ada", reason: "In a hurry" },
    { type: "player.leave", playerId },
    { type: "player.transferOut", playerId, toWorld: "birch" },
  );
  await button(page, "Check now").click();
  await button(page, "Settle").click();
  await page.getByLabel("World to keep").selectOption("birch");
  await look(page, "fleet-check-tie");
  await confirm(page, "Settle", "They have played on in birch");
  await expect(page.getByText("Every character is in exactly one world.")).toBeVisible();
  expect(await held(birch(), playerId, "coins")).toBe(18);
});
