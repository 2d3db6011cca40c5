import { closingAfter } from "@sexton/sqlite";
import { openStaffDb, writeTogether } from "@sexton/staff";
import { addEndpoint, FORMATS } from "@sexton/staff/webhooks";
import { STAFF, sexton } from "../harness/index.ts";
import { Receiver } from "../tools/receiver.ts";
import { sharedFleet } from "./fixtures/fleet.ts";
import { button, confirm, expect, expectNothingCut, look, test } from "./fixtures/index.ts";

const fleet = sharedFleet(["alder", "birch"]);

test("one queue, log and erasure cover both worlds, and say so when one is frozen", async ({ page }) => {
  await fleet.open(page, "support", "/approvals");
  for (const worldId of ["alder", "birch"] as const) {
    const playerId = "wren";
    await fleet
      .machine(worldId)
      .worker.ok({ type: "player.join", playerId, name: "Wren" }, { type: "player.leave", playerId });
    const items = [{ itemId: "shark", quantity: 4 }];
    const data = { commandId: crypto.randomUUID(), playerId, items, reason: "Lag", ticket: "T-9" };
    await expect(await page.request.post(fleet.url(`/w/${worldId}/api/trpc/approvals.compensate`), { data })).toBeOK();
  }

  await fleet.open(page, "admin", "/approvals");
  await expect(page.getByRole("row", { name: /Compensation 2 birch/ })).toBeVisible();
  await page.getByRole("link", { name: "Compensation 2" }).click();
  await expect(page).toHaveURL(fleet.url("/w/birch/approvals/2"));
  await button(page, "Approve").click();
  await confirm(page, "Approve", "Checked");
  await expect(page.getByText("Approved and delivered.")).toBeVisible();
  await page.goto(fleet.url("/w/alder/approvals/1"));
  await expect(page.getByRole("list", { name: "Earlier payments" })).toContainText(/birch.*Same ticket/);
  await look(page, "fleet-request");

  fleet.machine("birch").freeze();
  await page.goto(fleet.url("/w/alder/players/wren"));
  await button(page, "Erase").click();
  await confirm(page, "Erase", "They asked");
  await expect(page.getByText("not yet erased in every world")).toBeVisible({ timeout: 20_000 });
  await page.goto(fleet.url("/audit"));
  await expect(page.getByText("This leaves out birch.")).toBeVisible();
  await expect(page.getByRole("row", { name: /alder Erase in every world/ })).toBeVisible();
  await look(page, "fleet-audit");
  await expectNothingCut(page);
  await page.goto(fleet.url("/approvals"));
  const pending = page.getByRole("table", { name: "Erasures under way" });
  await expect(pending).toContainText("birch");
  await look(page, "fleet-approvals-erasing");
  await expectNothingCut(page);

  fleet.machine("birch").thaw();
  await expect(pending).toBeHidden({ timeout: 20_000 });
  expect(await fleet.machine("birch").worker.client.player("wren")).toMatchObject({ name: "Erased player" });
  await page.goto(fleet.url("/activity"));
  await expect(page.getByRole("link", { name: "Erased player" })).toHaveAttribute("href", "/w/birch/players/wren");
});

test("heads that are copied from the audit log verify a world and the console", async ({ page, context }) => {
  const { worker } = fleet.machine("alder");
  const items = [{ itemId: "shark", quantity: 1 }];
  await worker.ok(
    { type: "player.join", playerId: "ash" },
    { type: "staff.compensate", playerId: "ash", items, ...STAFF },
  );
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await fleet.open(page, "viewer", "/audit");
  await button(page, "Chain heads").click();
  await expect(page.getByRole("dialog")).toContainText(/World alder.*Staff log/);
  await look(page, "audit-heads");
  await button(page, "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();

  const copied = await page.evaluate(() => navigator.clipboard.readText());
  for (const dataDir of [worker.dataDir, fleet.consoleDir]) {
    const { status, stdout } = await sexton(["verify", "--data", dataDir, "--head", copied]);
    expect([status, stdout]).toEqual([0, expect.stringContaining("1 of 1 matched")]);
  }
});

test("the running console sends heads that verify as each kind of receiver got them", async () => {
  const { worker } = fleet.machine("birch");
  const items = [{ itemId: "shark", quantity: 1 }];
  await worker.ok(
    { type: "player.join", playerId: "elm" },
    { type: "staff.compensate", playerId: "elm", items, ...STAFF },
  );
  const receivers = await Promise.all(
    FORMATS.map(async (format) => ({ format, receiver: await new Receiver().start() })),
  );
  try {
    closingAfter(openStaffDb(fleet.consoleDir), (db) =>
      writeTogether(db, () => {
        for (const { format, receiver } of receivers)
          addEndpoint(
            db,
            { name: format, format, url: receiver.url, events: ["audit.head"], worlds: ["birch"] },
            STAFF,
          );
      }),
    );
    for (const { receiver } of receivers) {
      await expect.poll(() => receiver.received.length, { timeout: 60_000 }).toBe(1);
      const { status, stdout } = await sexton([
        "verify",
        "--data",
        worker.dataDir,
        "--head",
        receiver.received[0].body,
      ]);
      expect([status, stdout]).toEqual([0, expect.stringContaining("1 of 1 matched")]);
    }
  } finally {
    await Promise.all(receivers.map(({ receiver }) => receiver.stop()));
  }
});
