import type { AuditEntry, PersistAction, Result } from "@sexton/protocol";
import { audit } from "./audit/audit.ts";
import { runInput } from "./commands/run.ts";
import type { Input } from "./commands/validate.ts";
import { announceOpenLocks, clearFinishedLocks } from "./death/locks.ts";
import { respawnDuePlayers, respawnStalePlayers } from "./death/respawn.ts";
import { announceHoldings } from "./events/holdings-changes.ts";
import { ageGravestones, pauseOrResumeGravestones } from "./gravestones/lifetime.ts";
import { despawnDueStacks, revealDueStacks } from "./ground/expiry.ts";
import { makeDeliveries } from "./players/deliveries.ts";
import { placeNode, respawnDueNodes } from "./resources/nodes.ts";
import { playerOrder } from "./world/order.ts";
import { forget, type Recalled, remember } from "./world/recall.ts";
import { emptyJournal, type Journal, type World } from "./world/world.ts";

/** Raise this whenever the same inputs could give another output. Replay skips stretches made by other versions. */
export const SIMULATION_VERSION = 5;

export const SIMULATION_PHASES = ["input", "player_respawns", "resource_respawns", "cleanup"] as const;
export type SimulationPhase = (typeof SIMULATION_PHASES)[number];

/** Something that the worker learned between ticks and wants audited. */
export interface Notice {
  action: PersistAction;
  playerId: string;
  failureReason: string;
}

/** All that a tick depends on besides the world. The command log stores exactly this. */
export interface TickInput {
  timeMs: number;
  commands: Input[];
  recalled: Recalled;
  notices: Notice[];
  /** Starts each `instanceId` that the tick issues. A worker makes a random one when it starts, so that no other world,
   * and no restored copy of this one, issues the same ids. */
  runId?: string;
  /** The manifests were reloaded. Before the tick, its caller sets `world.catalog` to the stored catalog of this id. */
  reload?: { catalogId: number; audit: AuditEntry };
}

export interface TickOutput extends Journal {
  /** One for each command, in order. */
  results: Result[];
}

/**
 * Advances the world by one tick. `onPhaseEnd` lets the caller time the phases, since the simulation has no clock, and
 * `run` lets it see which command throws.
 */
export function step(
  world: World,
  input: TickInput,
  onPhaseEnd?: (phase: SimulationPhase) => void,
  run: (command: Input, position: number) => Result = (command) => runInput(world, command),
): TickOutput {
  world.tick++;
  world.timeMs = input.timeMs;
  if (input.runId !== undefined) world.runId = input.runId;

  remember(world, input.recalled);
  if (input.reload) {
    followCatalog(world);
    audit(world, input.reload.audit);
  }
  for (const notice of input.notices) audit(world, { ...notice, success: false });
  revealDueStacks(world);
  const results = input.commands.map(run);
  onPhaseEnd?.("input");

  respawnDuePlayers(world);
  onPhaseEnd?.("player_respawns");

  respawnDueNodes(world);
  onPhaseEnd?.("resource_respawns");

  ageGravestones(world);
  despawnDueStacks(world);
  respawnStalePlayers(world);
  makeDeliveries(world);
  clearFinishedLocks(world);
  announceHoldings(world);
  forget(world, input.recalled);
  onPhaseEnd?.("cleanup");

  return Object.assign(takeJournal(world), { results });
}

/** What happens when a worker starts on a world, with no time passing: new nodes appear, and open locks are announced. */
export function start(world: World): Journal {
  followCatalog(world);
  announceOpenLocks(world);
  return takeJournal(world);
}

/** After the manifests may have changed: their new nodes appear, and whatever waited on the old rules is looked at again. */
function followCatalog(world: World): void {
  for (const placement of world.catalog.nodes) {
    if (!world.nodes.has(placement.nodeId) && !world.removedNodeIds.has(placement.nodeId)) placeNode(world, placement);
  }
  for (const player of [...world.players.values()].sort(playerOrder)) {
    pauseOrResumeGravestones(world, player);
    if (player.holdings.delivery.length > 0) world.deliveriesToTry.add(player);
  }
}

function takeJournal(world: World): Journal {
  const { journal } = world;
  world.journal = emptyJournal();
  return journal;
}
