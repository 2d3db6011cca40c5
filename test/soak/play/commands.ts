import { COMMAND_TYPES, type CommandOf, type CommandType, isStaffType, ZONE_TYPES } from "@sexton/sim";
import { STAFF } from "@sexton/sim/testing";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { RESOURCE_IDS } from "./catalogs.ts";
import type { Scene } from "./scene.ts";

type Fields<Type extends CommandType> = Omit<CommandOf<Type>, "type" | "actor" | "reason"> & { reason?: string };

const several = <T>(scene: Scene, most: number, make: () => T) =>
  Array.from({ length: scene.dice.between(1, most) }, make);
const somewhere = (scene: Scene) => scene.maybe(0.4, () => scene.position());
const someone = (scene: Scene) => scene.maybe(0.5, scene.active);
const endDuel = (scene: Scene) => ({ playerId: scene.duellist(), position: somewhere(scene) });

function exchangeMove(scene: Scene): CommandOf<"item.exchange">["moves"][number] {
  if (scene.dice.chance(0.25)) return { to: scene.active(), ...scene.item() };
  const { playerId: from, ...item } = scene.holding();
  return { from, to: scene.maybe(0.7, scene.active), ...item };
}

function restore(scene: Scene): Fields<"staff.restore"> {
  const { deathId, carried } = scene.death();
  return {
    deathId,
    items: carried && scene.maybe(0.5, () => several(scene, 2, () => scene.partOf(carried))),
    includeTaken: scene.dice.chance(0.5),
    maxMinted: scene.maybe(0.2, () => [scene.partOf(carried)]),
    dryRun: scene.maybe(0.1, () => true),
  };
}

/**
 * Every command, with how common it usually is. As in a real game, most are moves. A new command doesn't compile
 * until it is played here.
 */
const PLAYS: { [Type in CommandType]: [weight: number, make: (scene: Scene) => Fields<Type>] } = {
  "player.join": [5, (s) => ({ playerId: s.anyone(), name: s.maybe(0.02, () => s.anyone()), position: somewhere(s) })],
  "player.leave": [2, (s) => ({ playerId: s.dice.chance(0.5) ? s.dead() : s.active() })],
  "world.disconnectAll": [0.005, () => ({})],
  "player.move": [250, (s) => ({ playerId: s.active(), position: s.position() })],
  "player.kill": [
    3.5,
    (s) => ({
      playerId: s.active(),
      killerId: someone(s),
      position: somewhere(s),
      zoneType: s.maybe(0.1, () => s.dice.pick(ZONE_TYPES)),
    }),
  ],
  "player.respawn": [1.5, (s) => ({ playerId: s.dead(), position: somewhere(s) })],
  "item.grant": [16, (s) => ({ playerId: s.active(), ...s.item(), overflow: s.maybe(0.05, () => "deliver" as const) })],
  "item.exchange": [4, (s) => ({ moves: several(s, 3, () => exchangeMove(s)), reason: "trade" })],
  "delivery.claim": [1, (s) => ({ playerId: s.active() })],
  "item.consume": [8, (s) => s.holding()],
  "item.equip": [6, (s) => s.wearable()],
  "item.unequip": [2, (s) => s.worn()],
  "item.drop": [6, (s) => s.holding()],
  "item.pickup": [10, (s) => s.pickup()],
  "ground.spawn": [
    2,
    (s) => ({
      ...s.item(),
      position: s.position(),
      ownerId: someone(s),
      despawnTicks: s.maybe(0.3, () => s.dice.between(1, 6)),
      protectionTicks: s.maybe(0.3, () => s.dice.between(0, 6)),
    }),
  ],
  "gravestone.open": [0.5, (s) => s.visit()],
  "gravestone.loot": [2, (s) => s.visit()],
  "mob.kill": [2, (s) => ({ npcId: "goblin", position: s.position(), killerId: someone(s) })],
  "resource.place": [
    0.5,
    (s) => ({ nodeId: s.nodeId(), resourceId: s.dice.pick(RESOURCE_IDS) ?? "", position: s.position() }),
  ],
  "resource.gather": [
    4,
    (s) => ({ playerId: s.active(), nodeId: s.nodeId(), level: s.maybe(0.5, () => s.dice.between(0, 99)) }),
  ],
  "duel.start": [0.5, (s) => ({ playerIds: [s.active(), s.active()] })],
  "duel.end": [0.7, endDuel],
  "staff.endDuel": [0.3, endDuel],
  "staff.forceRespawn": [0.4, (s) => ({ playerId: s.dead() })],
  "staff.clearLock": [0.5, (s) => ({ deathId: s.death().deathId })],
  "staff.extendGravestone": [0.3, (s) => ({ gravestoneId: s.visit().gravestoneId, ticks: s.dice.between(1, 4) })],
  "staff.respawnResource": [0.2, (s) => ({ nodeId: s.nodeId() })],
  "staff.restore": [2.5, restore],
  "staff.reclaim": [1, (s) => ({ deathId: s.death().deathId })],
  "staff.compensate": [0.2, (s) => ({ playerId: s.anyone(), items: several(s, 2, () => s.item()) })],
  "staff.testDeath": [
    0.2,
    (s) => ({
      loadout: several(s, 3, () => ({ ...s.item(), equipped: s.dice.chance(0.1) })),
      position: s.position(),
      killerId: someone(s),
      inDuel: s.dice.chance(0.1),
      offline: s.dice.chance(0.2),
    }),
  ],
};

/** What a game might send, valid or not. */
export type RawCommand = { type: CommandType; id?: string } & Record<string, unknown>;

const MIX_SIZE = 20_000;

/**
 * The types to draw from, each listed as often as it should come up. Every world leans its own way and goes without
 * some commands, which reaches states that an even mix would undo before they built up.
 */
export function randomMix(dice: Dice): CommandType[] {
  const weights = COMMAND_TYPES.map((type) => {
    const lean = type === "player.join" || type === "player.move" ? 1 : dice.pick([0, 0.3, 1, 1, 1, 1, 1, 3]);
    return [type, PLAYS[type][0] * (lean ?? 1)] as const;
  });
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return weights.flatMap(([type, weight]) => Array<CommandType>(Math.ceil((weight / total) * MIX_SIZE)).fill(type));
}

export function randomCommand(scene: Scene, mix: readonly CommandType[]): RawCommand {
  const type = scene.dice.pick(mix) ?? "player.join";
  const command: RawCommand = { type, ...PLAYS[type][1](scene) };
  if (isStaffType(type)) Object.assign(command, STAFF);
  if (scene.dice.chance(0.002)) command.quantity = -1;
  return command;
}
