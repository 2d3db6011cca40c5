// The ways to die.
import type { Command, ZoneType } from "@sexton/protocol";
import { type Player, zoneAt } from "@sexton/sim";
import type { Actor } from "./actor.ts";
import { eat, fillBag } from "./fighting.ts";
import { lootPile } from "./looting.ts";
import type { Script, Stage } from "./stage.ts";

const HAZARDS = ["Poison", "Falling rocks", "A spike trap", "Deep water"];

const PERILS: [peril: (actor: Actor) => Script, weight: number][] = [
  [(actor) => loseToMob(actor, "SAFE_AREA"), 58],
  [(actor) => loseToMob(actor, "WILDERNESS"), 12],
  [getAmbushed, 18],
  [challenge, 12],
];

/** A script that ends in a death. */
export function choosePeril(actor: Actor): Script {
  return (actor.dice.weighted(PERILS) ?? challenge)(actor);
}

/** Names the zone only where the map disagrees, as when it has no such zone. */
function kill(actor: Actor, zoneType: ZoneType, by: { killedBy: string } | { killerId: string }) {
  const { player, playerId, world } = actor;
  const mapped = zoneAt(world.catalog, player.position) === zoneType;
  return {
    type: "player.kill",
    playerId,
    ...by,
    ...(!mapped && { zoneType }),
    ...keeping(actor, zoneType),
  } satisfies Command;
}

/** A skull keeps nothing, and a prayer one unit more. */
function keeping({ bot, dice, world }: Actor, zoneType: ZoneType): { itemsKept?: number } {
  const praying = dice.chance(0.15);
  if (zoneType === "DUEL_ARENA" || !(bot.skulled || praying)) return {};
  const usual = zoneType === "SAFE_AREA" && !bot.skulled ? world.catalog.rules.itemsKeptOnDeath : 0;
  return { itemsKept: usual + Number(praying) };
}

function* loseToMob(actor: Actor, zoneType: ZoneType): Script {
  const { dice, stage } = actor;
  const locals = stage.atlas.haunts.filter((haunt) => haunt.zoneType === zoneType);
  const haunt = dice.chance(0.8) ? dice.pick(locals) : undefined;
  yield* actor.travelTo(haunt ? stage.atlas.near(haunt.position, 8) : stage.atlas.spotIn(zoneType));
  yield* actor.wait(2, 6);
  yield* eat(actor);
  yield [kill(actor, zoneType, { killedBy: haunt?.npc.name ?? dice.pick(HAZARDS) ?? "" })];
}

function* getAmbushed(victim: Actor): Script {
  const { dice, stage } = victim;
  const position = stage.atlas.spotIn("WILDERNESS");
  yield* victim.travelTo(position);
  yield* eat(victim);
  yield* fillBag(victim);
  const killer = victim.findCompany();
  if (!killer) return yield* loseToMob(victim, "WILDERNESS");
  killer.bot.skulled = true;
  killer.bot.script = lootPile(killer, position, dice.between(3, 10));
  yield [
    { type: "player.move", playerId: killer.playerId, position: stage.atlas.near(position, 3) },
    kill(victim, "WILDERNESS", { killerId: killer.playerId }),
  ];
}

function* challenge(actor: Actor): Script {
  const { atlas } = actor.stage;
  const position = atlas.spotIn("DUEL_ARENA");
  yield* actor.travelTo(position);
  const opponent = actor.findCompany();
  if (!opponent) return yield [kill(actor, "DUEL_ARENA", { killedBy: "A training dummy" })];
  yield [
    { type: "player.move", playerId: opponent.playerId, position: atlas.near(position, 1) },
    { type: "duel.start", playerIds: [actor.playerId, opponent.playerId] },
  ];
}

/** A duel needs no script, only what the world says, so one that a restart interrupted carries on. */
export function fightDuel(stage: Stage, player: Player, opponent: Player): Command[] {
  const { playerId } = player;
  const decided = player.deathId !== null || opponent.deathId !== null;
  if (!stage.dice.chance(decided ? 0.1 : 0.04) || stage.isClaimed(opponent)) return [];
  stage.claim(player);
  return [decided ? { type: "duel.end", playerId } : { type: "player.kill", playerId, killerId: opponent.playerId }];
}
