import { Webhook } from "standardwebhooks";
import { Receiver } from "../tools/receiver.ts";
import { button, confirm, expect, expectNothingCut, look, sharedWorld, test } from "./fixtures/index.ts";

const world = sharedWorld();
const [bot, chat] = [new Receiver(), new Receiver()];
test.beforeAll(() => Promise.all([bot.start(), chat.start()]));
test.afterAll(() => Promise.all([bot.stop(), chat.stop()]));

test("a webhook outlives a console that is killed while its receiver is down, and is signed", async ({ page }) => {
  const dialog = page.getByRole("dialog");
  const endpoint = (name: string) => page.getByRole("table", { name: "Endpoints" }).getByRole("row", { name });
  async function add(name: string, format: string, url: string) {
    await dialog.getByLabel("Name").fill(name);
    await dialog.getByLabel("Format").selectOption(format);
    await dialog.getByLabel("Address").fill(url);
    await dialog.getByLabel("An audit chain's head").uncheck();
    await confirm(page, "Add endpoint", "So that we hear");
  }

  await world.open(page, "admin", "/webhooks");
  await expect(page.getByText("No endpoints yet")).toBeVisible();
  await button(page, "Add endpoint").click();
  await add("Ticket bot", "Signed JSON", "no address");
  await expect(dialog.getByText("starts with https://")).toBeVisible();
  await look(page, "webhooks-add");
  await add("Ticket bot", "Signed JSON", bot.url);
  const secret = await page.getByRole("textbox", { name: "Signing secret" }).inputValue();
  await button(dialog, "Done").click();
  await button(page, "Add endpoint").click();
  await add("Staff channel", "Discord", chat.url);
  await button(endpoint("Staff channel"), "Test").click();
  await expect(endpoint("Staff channel")).toContainText("Working");

  await bot.stop();
  await world.send({ type: "player.join", playerId: "wren", name: "@everyone" });
  const items = [{ itemId: "shark", quantity: 4 }];
  const data = { commandId: crypto.randomUUID(), playerId: "wren", items, reason: "Lag" };
  await expect(await page.request.post(world.url("/api/trpc/approvals.compensate"), { data })).toBeOK();
  await expect(endpoint("Ticket bot")).toContainText("The connection was refused · 1 waiting");
  const killed = world.console;
  await killed?.stop("SIGKILL");
  await bot.start();
  await world.startConsole();

  await expect.poll(() => bot.received.length, { timeout: 90_000 }).toBe(1);
  const [{ body, headers }] = bot.received;
  const event = new Webhook(secret).verify(body, headers);
  expect(event).toMatchObject({ type: "request.waiting", data: { playerName: "@everyone", items } });
  expect(JSON.parse(chat.received[1].body).allowed_mentions).toEqual({ parse: [] });
  expect(`${killed?.output()}${world.console?.output()}`).not.toContain("secret-path");

  chat.answer = (response) => response.writeHead(404).end();
  await page.reload();
  await button(endpoint("Staff channel"), "Test").click();
  const failed = page.getByRole("row", { name: /A test from Sexton.*Failed/ });
  await expect(failed).toContainText("404 Not Found");
  await look(page, "webhooks");
  await expectNothingCut(page);
  chat.answer = (response) => response.end();
  await button(failed, "Retry").click();
  await expect(endpoint("Staff channel")).toContainText("Working");

  await page.goto(event.data.url);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Compensation 1");
});
