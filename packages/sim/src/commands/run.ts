import type { Result } from "@sexton/protocol";
import { type CommandOf, type CommandType, isStaffCommand } from "@sexton/protocol";
import { withStaffAudit } from "../audit/staff-audit.ts";
import { requestDuelEnd, startDuel } from "../death/duels.ts";
import { killPlayer } from "../death/kill.ts";
import { forceRespawn, requestRespawn } from "../death/respawn.ts";
import { lootGravestone, openGravestone } from "../gravestones/commands.ts";
import { dropItem, pickUpItem, removeItem, spawnItem } from "../ground/commands.ts";
import { takeBackHop, voidHop } from "../hops/call-back.ts";
import { refuseIfAway } from "../hops/guards.ts";
import { finishHop, learnHop, liftFence, retireCopy, reviveCopy } from "../hops/mending.ts";
import { learnParcel, receiveParcel, sendParcel } from "../hops/parcels.ts";
import { transferIn, transferOut } from "../hops/transfers.ts";
import { endTransaction } from "../ledger/transaction.ts";
import { killMob } from "../loot/kill-mob.ts";
import { arrangeItem, updateItem } from "../players/altering.ts";
import { claimDelivery } from "../players/deliveries.ts";
import { equipItem, unequipItem } from "../players/equipment.ts";
import { exchangeItems } from "../players/exchange.ts";
import { consumeItem, grantItem } from "../players/grants.ts";
import { importPlayer } from "../players/import.ts";
import { erasePlayer, renamePlayer } from "../players/naming.ts";
import { disconnectAll, joinPlayer, leavePlayer, movePlayer } from "../players/presence.ts";
import { gatherResource } from "../resources/gather.ts";
import { placeNode, removeNode } from "../resources/nodes.ts";
import { confiscate } from "../staff/confiscate.ts";
import { compensate, forceLockClear, forceNodeRespawn, prolongGravestone } from "../staff/interventions.ts";
import { reclaimRestore } from "../staff/reclaim.ts";
import { restoreDeath } from "../staff/restore.ts";
import { runTestDeath } from "../staff/test-death.ts";
import type { World } from "../world/world.ts";
import { answerBroken } from "./broken.ts";
import type { Input } from "./validate.ts";

/** Each checks first and changes the world only once nothing can refuse. */
const HANDLERS: { [Type in CommandType]: (world: World, command: CommandOf<Type>) => Result<Type> } = {
  "player.join": joinPlayer,
  "player.rename": renamePlayer,
  "player.leave": leavePlayer,
  "world.disconnectAll": disconnectAll,
  "player.move": movePlayer,
  "player.kill": killPlayer,
  "player.respawn": requestRespawn,
  "player.import": importPlayer,
  "player.transferOut": transferOut,
  "player.transferIn": transferIn,
  "item.grant": grantItem,
  "item.exchange": exchangeItems,
  "delivery.claim": claimDelivery,
  "item.consume": consumeItem,
  "item.equip": equipItem,
  "item.unequip": unequipItem,
  "item.arrange": arrangeItem,
  "item.update": updateItem,
  "item.drop": dropItem,
  "item.pickup": pickUpItem,
  "ground.spawn": spawnItem,
  "ground.remove": removeItem,
  "gravestone.open": openGravestone,
  "gravestone.loot": lootGravestone,
  "mob.kill": killMob,
  "resource.place": placeNode,
  "resource.remove": removeNode,
  "resource.gather": gatherResource,
  "duel.start": startDuel,
  "duel.end": requestDuelEnd,
  "staff.endDuel": requestDuelEnd,
  "staff.forceRespawn": forceRespawn,
  "staff.clearLock": forceLockClear,
  "staff.extendGravestone": prolongGravestone,
  "staff.respawnResource": forceNodeRespawn,
  "staff.restore": restoreDeath,
  "staff.reclaim": reclaimRestore,
  "staff.confiscate": confiscate,
  "staff.erasePlayer": erasePlayer,
  "staff.compensate": compensate,
  "staff.testDeath": runTestDeath,
  "staff.finishHop": finishHop,
  "staff.retireCopy": retireCopy,
  "staff.learnHop": learnHop,
  "staff.reviveCopy": reviveCopy,
  "staff.voidHop": voidHop,
  "staff.takeBackHop": takeBackHop,
  "staff.sendParcel": sendParcel,
  "staff.receiveParcel": receiveParcel,
  "staff.learnParcel": learnParcel,
  "staff.liftFence": liftFence,
};

function handle<Type extends CommandType>(world: World, type: Type, command: CommandOf<Type>): Result {
  return HANDLERS[type](world, command);
}

export function runInput(world: World, input: Input): Result {
  const result = runAudited(world, input);
  endTransaction(world);
  return result;
}

function runAudited(world: World, input: Input): Result {
  if (input.type === "rejected") {
    if (input.broken) return answerBroken(world, input.broken, input.refusal);
    return input.attempt ? withStaffAudit(world, input.attempt, () => input.refusal) : input.refusal;
  }
  if (isStaffCommand(input)) return withStaffAudit(world, input, () => handle(world, input.type, input));
  return refuseIfAway(world, input) ?? handle(world, input.type, input);
}
