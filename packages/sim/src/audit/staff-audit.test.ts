import { describe, expect, test } from "vitest";
import { validateCommand } from "../commands/validate.ts";
import { step } from "../step.ts";
import { LOADOUT, STAFF, TestWorld } from "../testing/index.ts";

describe("a staff command is audited", () => {
  test("with who, why and for whom, whether it succeeds or is refused", () => {
    const world = new TestWorld();
    const playerId = world.join(LOADOUT);
    const deathId = world.kill(playerId);
    const restore = { type: "staff.restore", deathId, ticket: "T-1", approvedBy: "admin", ...STAFF };
    world.tick([restore, restore]);
    const row = { ...STAFF, playerId, deathId, ticket: "T-1", approvedBy: "admin" };
    expect(world.auditOf("staff.restore")).toMatchObject([
      { ...row, success: true },
      { ...row, success: false, failureReason: "nothing_to_restore" },
    ]);
    expect(world.eventsOf("AUDIT_LOG")).toMatchObject([
      { audience: "server", success: true },
      { audience: "server", success: false },
    ]);
  });

  test("when it is forbidden to the game's token", () => {
    const world = new TestWorld();
    const { playerId, deathId } = world.bury();
    const commands = [validateCommand({ type: "staff.clearLock", deathId, ...STAFF }, "game")];
    const { audit, ledger } = step(world.world, {
      timeMs: 0,
      commands,
      recalled: { players: [], deaths: [] },
      notices: [],
    });
    expect([audit, ledger]).toMatchObject([[{ action: "staff.clearLock", playerId, failureReason: "forbidden" }], []]);
  });

  test("when it is invalid, even with a dryRun that it doesn't have", () => {
    const world = new TestWorld();
    const playerId = world.join();
    world.tick([
      { type: "staff.forceRespawn", playerId, actor: "ann" },
      { type: "staff.forceRespawn", playerId, dryRun: true, ...STAFF },
    ]);
    expect(world.auditOf("staff.forceRespawn")).toMatchObject([
      { actor: "ann", playerId, failureReason: "invalid_command" },
      { ...STAFF, failureReason: "invalid_command" },
    ]);
  });
});
