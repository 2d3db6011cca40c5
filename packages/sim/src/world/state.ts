// Between a running world and its plain, storable state.
import { type Catalog, indexCatalog } from "../catalog/catalog.ts";
import { addDeath } from "../death/live-deaths.ts";
import { addGravestone } from "../gravestones/lifetime.ts";
import { addStack } from "../ground/piles.ts";
import { countStacks } from "../ledger/parcels.ts";
import { addPlayer } from "../players/live-players.ts";
import { addNode } from "../resources/nodes.ts";
import { compareIds, deathOrder, gravestoneOrder, nodeOrder, playerOrder, stackOrder } from "./order.ts";
import { seedRandom } from "./random.ts";
import type { WorldState } from "./records.ts";
import { Timers } from "./timers.ts";
import { emptyJournal, type World } from "./world.ts";

/** Low enough that the 2,000 deaths which one request may hold all respawn on time. */
const RESPAWN_WORK = 8;

export function emptyState(seed: number): WorldState {
  return {
    tick: 0,
    random: seedRandom(seed),
    counters: { event: 0, ledgerEntry: 0, death: 0, gravestone: 0, groundStack: 0, testPlayer: 0 },
    players: [],
    deaths: [],
    gravestones: [],
    groundStacks: [],
    nodes: [],
  };
}

/** Builds a running world, which takes over the records of `state`. */
export function createWorld(catalog: Catalog, state: WorldState): World {
  const world: World = {
    catalog: indexCatalog(catalog),
    tick: state.tick,
    timeMs: 0,
    runId: "local",
    random: [...state.random],
    counters: { ...state.counters },
    players: new Map(),
    deaths: new Map(),
    gravestones: new Map(),
    groundStacks: new Map(),
    nodes: new Map(),
    removedNodeIds: new Set(state.removedNodeIds),
    deathsByPlayer: new Map(),
    piles: { real: new Map(), test: new Map() },
    stackCounts: { real: 0, test: 0 },
    deliveriesToTry: new Set(),
    timers: {
      reveals: new Timers(stackOrder),
      playerRespawns: new Timers(playerOrder, () => RESPAWN_WORK),
      nodeRespawns: new Timers(nodeOrder),
      gravestoneWarnings: new Timers(gravestoneOrder),
      gravestoneExpiries: new Timers(gravestoneOrder, ({ items }) => countStacks(items)),
      despawns: new Timers(stackOrder, ({ lots }) => lots.length),
      staleLocks: new Timers(playerOrder, () => RESPAWN_WORK),
    },
    transaction: { id: undefined, arrivals: [] },
    hops: undefined,
    journal: emptyJournal(),
  };
  for (const player of state.players) addPlayer(world, player);
  for (const death of state.deaths) addDeath(world, death);
  for (const gravestone of state.gravestones) addGravestone(world, gravestone);
  for (const stack of state.groundStacks.toSorted(stackOrder)) addStack(world, stack);
  for (const node of state.nodes) addNode(world, node);
  return world;
}

/** The world's state, with each list in its one order, so that equal worlds give equal states. Shares the records. */
export function stateOf(world: World): WorldState {
  return sortState({
    tick: world.tick,
    random: [...world.random],
    counters: { ...world.counters },
    players: [...world.players.values()],
    deaths: [...world.deaths.values()],
    gravestones: [...world.gravestones.values()],
    groundStacks: [...world.groundStacks.values()],
    nodes: [...world.nodes.values()],
    ...(world.removedNodeIds.size > 0 && { removedNodeIds: [...world.removedNodeIds] }),
  });
}

/** Sorts in place. */
export function sortState(state: WorldState): WorldState {
  state.players.sort(playerOrder);
  state.deaths.sort(deathOrder);
  state.gravestones.sort(gravestoneOrder);
  state.groundStacks.sort(stackOrder);
  state.nodes.sort(nodeOrder);
  state.removedNodeIds?.sort(compareIds);
  return state;
}
