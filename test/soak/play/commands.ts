import { COMMAND_TYPES, type CommandOf, type CommandType, isStaffType, ZONE_TYPES } from "@sexton/protocol";
import { STAFF } from "@sexton/sim/testing";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { RESOURCE_IDS } from "./catalogs.ts";
import { awayOrAnyone, HOP_PLAYS } from "./hops.ts";
import type { Fields, Plays, Scene } from "./scene.ts";

const several = <T>(scene: Scene, most: number, make: () => T) =>
  Array.from({ length: scene.dice.between(1, most) }, make);
const somewhere = (scene: Scene) => scene.maybe(0.4, () => scene.position());
const someone = (scene: Scene) => scene.maybe(0.5, scene.active);
const endDuel = (scene: Scene) => ({ playerId: scene.duellist(), position: somewhere(scene) });

const container = (scene: Scene) => scene.maybe(0.3, () => scene.container());
const itemsKept = (scene: Scene) => scene.maybe(0.3, () => scene.dice.between(0, 5));

/** From the game, to it, to another player, or between a player's own places. */
function exchangeMove(scene: Scene): CommandOf<"item.exchange">["moves"][number] {
  if (scene.dice.chance(0.2)) return { to: scene.active(), toContainer: container(scene), ...scene.newItem() };
  const { playerId: from, container: fromContainer, slot: fromSlot, ...item } = scene.holding();
  const move = { from, fromContainer, fromSlot, ...item };
  if (scene.dice.chance(0.4))
    return { ...move, to: from, toContainer: fromContainer ? container(scene) : scene.container() };
  return scene.dice.chance(0.7) ? { ...move, to: scene.active(), toContainer: container(scene) } : move;
}

function arrange(scene: Scene): Fields<"item.arrange"> {
  const { playerId, container, slot } = scene.holding(0.5, 1);
  return { playerId, container, from: slot ?? 0, to: scene.slotIn(container) };
}

function account(scene: Scene): Fields<"player.import"> {
  const entriesFor = (place?: string) =>
    several(scene, 2, () => ({ ...scene.newItem(), slot: scene.maybe(0.3, () => scene.slotIn(place)) }));
  const name = scene.container();
  // Enough for a long list, where the container has the room.
  const hoard = () => Array.from({ length: 50 }, () => ({ itemId: "bronze_sword", quantity: 1, data: scene.data() }));
  return {
    playerId: scene.toImport(),
    position: somewhere(scene),
    inventory: scene.maybe(0.6, () => entriesFor()),
    equipment: scene.maybe(0.4, () => ({
      weapon: { itemId: "dragon_scimitar", quantity: 1, data: scene.maybe(0.5, () => scene.data()) },
    })),
    containers: scene.maybe(0.6, () => ({ [name]: scene.slotIn(name) > 20 ? hoard() : entriesFor(name) })),
    dryRun: scene.maybe(0.1, () => true),
  };
}

function restore(scene: Scene): Fields<"staff.restore"> {
  const { deathId, carried } = scene.disputedDeath(0.15);
  const theft = scene.maybe(0.4, () => scene.theft());
  if (theft) {
    const maxFromTakers = scene.maybe(0.5, () => [{ playerId: theft.by, items: [scene.partOf([theft])] }]);
    return {
      deathId: theft.deathId,
      fromTaker: scene.dice.chance(0.7),
      maxFromTakers,
      includeTaken: scene.dice.chance(0.5),
    };
  }
  return {
    deathId,
    items: carried && scene.maybe(0.5, () => several(scene, 2, () => scene.partOf(carried))),
    fromTaker: scene.maybe(0.2, () => true),
    includeTaken: scene.dice.chance(0.5),
    maxMinted: scene.maybe(0.2, () => [scene.partOf(carried)]),
    dryRun: scene.maybe(0.1, () => true),
  };
}

/** Often of what a death's taker picked up, for its owner. */
function confiscation(scene: Scene): Fields<"staff.confiscate"> {
  const theft = scene.maybe(0.5, () => scene.theft());
  if (theft) return { playerId: theft.by, items: [scene.partOf([theft])], toPlayerId: theft.ownerId };
  const playerId = scene.dice.chance(0.7) ? scene.active() : scene.anyone();
  const items = several(scene, 2, () => scene.partOf(scene.everythingOf(playerId)));
  return { playerId, items, toPlayerId: someone(scene) };
}

function reclaim(scene: Scene): Fields<"staff.reclaim"> {
  const past = scene.maybe(0.7, () => scene.pastRestore());
  if (!past) return { deathId: scene.disputedDeath(0.7).deathId };
  const items = scene.maybe(0.6, () => [scene.partOf(past.items)]);
  return { deathId: past.deathId, restoreId: scene.maybe(0.7, () => past.restoreId), items };
}

/**
 * Every command, with how common it usually is. As in a real game, most are moves. A new command doesn't compile
 * until it is played here.
 */
const PLAYS: Plays = {
  ...HOP_PLAYS,
  "player.join": [5, (s) => ({ playerId: s.anyone(), name: s.maybe(0.02, () => s.anyone()), position: somewhere(s) })],
  "player.rename": [0.3, (s) => ({ playerId: s.anyone(), name: s.anyone() })],
  "staff.erasePlayer": [0.3, (s) => ({ playerId: s.anyone() })],
  "staff.confiscate": [1.5, confiscation],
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
      itemsKept: itemsKept(s),
    }),
  ],
  "player.respawn": [1.5, (s) => ({ playerId: s.dead(), position: somewhere(s) })],
  "item.grant": [
    16,
    (s) => ({
      playerId: s.active(),
      ...s.newItem(),
      container: container(s),
      overflow: s.maybe(0.05, () => "deliver" as const),
    }),
  ],
  "item.exchange": [8, (s) => ({ moves: several(s, 3, () => exchangeMove(s)), reason: "trade" })],
  "delivery.claim": [1, (s) => ({ playerId: s.active() })],
  "item.consume": [8, (s) => s.holding()],
  "item.equip": [6, (s) => s.wearable()],
  "item.unequip": [2, (s) => s.worn()],
  "item.arrange": [3, arrange],
  "item.update": [3, (s) => ({ ...s.instance(), data: s.data() })],
  "player.import": [1, account],
  "ground.remove": [0.5, (s) => ({ entityId: s.pickup().entityId })],
  "resource.remove": [0.15, (s) => ({ nodeId: s.nodeId() })],
  "item.drop": [6, (s) => ({ ...s.holding(), position: s.maybe(0.2, () => s.position()) })],
  "item.pickup": [10, (s) => s.pickup()],
  "ground.spawn": [
    2,
    (s) => ({
      ...s.newItem(),
      position: s.position(),
      ownerId: someone(s),
      despawnTicks: s.maybe(0.3, () => s.dice.between(1, 6)),
      protectionTicks: s.maybe(0.3, () => s.dice.between(0, 6)),
    }),
  ],
  "gravestone.open": [0.5, (s) => s.visit()],
  "gravestone.loot": [2, (s) => ({ ...s.visit(), equip: s.maybe(0.5, () => true) })],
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
  "staff.restore": [6, restore],
  "staff.reclaim": [3, reclaim],
  "staff.compensate": [0.5, (s) => ({ playerId: awayOrAnyone(s), items: several(s, 2, () => s.item()) })],
  "staff.testDeath": [
    0.2,
    (s) => ({
      loadout: several(s, 3, () => ({ ...s.newItem(), equipped: s.dice.chance(0.1), container: container(s) })),
      itemsKept: itemsKept(s),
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

const COMMANDS_PER_ROBBERY = 150;

/** Chance seldom lines up a death that drops something with a taker who is in time, and taking back needs many. */
export function robbery(scene: Scene, commandsInTick: number): RawCommand[] {
  const pickup = scene.steal();
  const commands: RawCommand[] = pickup ? [{ type: "item.pickup", ...pickup }] : [];
  if (!scene.dice.chance(commandsInTick / COMMANDS_PER_ROBBERY)) return commands;
  const [playerId, killerId] = [scene.active(), scene.active()];
  return [
    ...commands,
    { type: "item.grant", playerId, ...scene.newItem() },
    { type: "player.kill", playerId, killerId, zoneType: "WILDERNESS", itemsKept: 0 },
  ];
}
