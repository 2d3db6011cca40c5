import { describe, expect, test } from "vitest";
import { TestWorld, TOWN, tally } from "../testing/index.ts";

const goblin = { type: "mob.kill", npcId: "goblin", position: TOWN };

describe("mob loot", () => {
  test("falls where the mob died, protected for the killer", () => {
    const world = new TestWorld();
    const [killerId, stranger] = [world.join(), world.join()];
    const { items } = world.ok({ ...goblin, killerId });
    expect(tally(world.pile(TOWN, killerId).items)).toEqual(tally(items));
    expect(world.pile(TOWN, stranger).items).toEqual([]);
    expect(world.eventsOf("ENTITY_DEATH")).toMatchObject([
      { entityId: "goblin", entityType: "mob", killedBy: killerId },
    ]);
  });

  test("is public when there is no killer", () => {
    const world = new TestWorld();
    world.ok(goblin);
    expect(world.pile(TOWN, world.join()).items).toHaveLength(2);
  });

  test("that doesn't fit on the ground is not created", () => {
    const world = new TestWorld({ rules: { maxGroundItems: 1 } });
    const { results, ledger } = world.tick([goblin]);
    expect([tally(results[0].items), tally(ledger)]).toEqual([{ bones: 1 }, { bones: 1 }]);
  });

  test("is not rolled for an unknown NPC or killer", () => {
    const world = new TestWorld();
    expect([world.refusal({ ...goblin, npcId: "imp" }), world.refusal({ ...goblin, killerId: "nobody" })]).toEqual([
      "not_found",
      "not_found",
    ]);
  });
});
