import { audit, type PersistAction } from "./audit/audit.ts";
import type { Input } from "./commands/admit.ts";
import type { Result } from "./commands/results.ts";
import { runInput } from "./commands/run.ts";
import { announceOpenLocks, clearFinishedLocks } from "./death/locks.ts";
import { respawnDuePlayers, respawnStalePlayers } from "./death/respawn.ts";
import { announceHoldings } from "./events/holdings-changes.ts";
import { ageGravestones } from "./gravestones/lifetime.ts";
import { despawnDueStacks, revealDueStacks } from "./ground/expiry.ts";
import { makeDeliveries } from "./players/deliveries.ts";
import { placeNode, respawnDueNodes } from "./resources/nodes.ts";
import { forget, type Recalled, remember } from "./world/recall.ts";
import { emptyJournal, type Journal, type World } from "./world/world.ts";

/** Raise this whenever the same inputs could give another output. Replay skips stretches made by other versions. */
export const SIMULATION_VERSION = 1;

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
}

export interface TickOutput extends Journal {
  /** One for each command, in order. */
  results: Result[];
}

/** Advances the world by one tick. `onPhaseEnd` lets the caller time the phases, since the simulation has no clock. */
export function step(world: World, input: TickInput, onPhaseEnd?: (phase: SimulationPhase) => void): TickOutput {
  world.tick++;
  world.timeMs = input.timeMs;

  remember(world, input.recalled);
  for (const notice of input.notices) audit(world, { ...notice, success: false });
  revealDueStacks(world);
  const results = input.commands.map((command) => runInput(world, command));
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
  for (const placement of world.catalog.nodes) if (!world.nodes.has(placement.nodeId)) placeNode(world, placement);
  announceOpenLocks(world);
  return takeJournal(world);
}

function takeJournal(world: World): Journal {
  const { journal } = world;
  world.journal = emptyJournal();
  return journal;
}
