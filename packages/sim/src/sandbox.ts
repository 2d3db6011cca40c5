import type { Command, DeathView, PileView, PlayerView, Result, Snapshot, Spot, WorldEvent } from "@sexton/protocol";
import { RELOAD_ACTION, tileKeyOf } from "@sexton/protocol";
import { type Catalog, carryRetiredItems, indexCatalog, withItems } from "./catalog/catalog.ts";
import { TICK_MS } from "./catalog/rules.ts";
import { validateCommand } from "./commands/validate.ts";
import { openLocksOf } from "./death/live-deaths.ts";
import { isVisibleTo, pileAt } from "./ground/piles.ts";
import { HopsInMemory } from "./hops/in-memory.ts";
import { ERASED_NAME } from "./players/names.ts";
import { start, step, type TickInput, type TickOutput } from "./step.ts";
import { recallFor } from "./world/recall.ts";
import type { Death, Player } from "./world/records.ts";
import { snapshotOf } from "./world/snapshot.ts";
import { createWorld, emptyState, stateOf } from "./world/state.ts";
import { deathView, pileView, playerView } from "./world/views.ts";
import type { World } from "./world/world.ts";

/** The real rules with no process, clock or database: for a game's unit tests, and for the death lab. */
export class Sandbox {
  /** Every event so far. */
  readonly events: WorldEvent[];
  #world: World;
  #catalog: Catalog;
  #reload: TickInput["reload"];
  // These stand in for the database, keeping what the world lets go of.
  readonly #players = new Map<string, Player>();
  readonly #deaths = new Map<string, Death>();
  readonly #hops: HopsInMemory;

  /** `worldId` is what other sandboxes name as `toWorld`, to hop to this one. */
  constructor(catalog: Catalog, { seed = 1, worldId }: { seed?: number; worldId?: string } = {}) {
    this.#hops = new HopsInMemory(worldId ?? "main");
    this.#catalog = catalog;
    this.#world = createWorld(catalog, emptyState(seed));
    // Two worlds' units must not share an id.
    if (worldId !== undefined) this.#world.runId = worldId;
    this.events = start(this.#world).events;
  }

  get world(): World {
    return this.#world;
  }

  /** Does what a restart of the worker does, with `catalog` as the manifests that it now finds. No time passes. */
  restart(catalog: Catalog = this.#catalog): void {
    const { timeMs, runId } = this.#world;
    this.#catalog = carryRetiredItems(catalog, this.#catalog);
    this.#world = createWorld(this.#catalog, stateOf(this.#world));
    Object.assign(this.#world, { timeMs, runId });
    for (const event of start(this.#world).events) this.events.push(event);
  }

  /** Does what a reload of the manifests does: the next tick begins on `catalog`. */
  reload(catalog: Catalog): void {
    this.#catalog = carryRetiredItems(catalog, this.#catalog);
    this.#world.catalog = indexCatalog(this.#catalog);
    this.#reload = { catalogId: 0, audit: { action: RELOAD_ACTION, success: true } };
  }

  /** Runs one tick with these commands, validated as the worker would with the staff token. A command's `id` is ignored. */
  tick(commands: readonly Command[] = []): TickOutput {
    const inputs = commands.map((command) => validateCommand(command, "staff"));
    const recalled = recallFor(this.world, inputs, {
      player: (id) => this.#players.get(id),
      death: (id) => this.#deaths.get(id),
      robberiesOf: (id) => [...this.#deaths.values()].filter(({ playerId }) => playerId === id),
      hops: this.#hops,
    });
    const output = step(this.world, {
      timeMs: this.world.timeMs + TICK_MS,
      commands: inputs,
      recalled,
      notices: [],
      reload: this.#reload,
    });
    this.#reload = undefined;
    const { players, holdings, slots, deaths } = output.changed;
    for (const player of [...players, ...holdings, ...slots.map(({ player }) => player)])
      this.#players.set(player.playerId, player);
    this.#hops.save(output);
    if (output.learnedItems.length > 0) this.#catalog = withItems(this.#catalog, output.learnedItems);
    if (output.erased.size > 0) this.#eraseKillers(output.erased);
    for (const death of deaths) this.#deaths.set(death.deathId, death);
    for (const event of output.events) this.events.push(event);
    return output;
  }

  #eraseKillers(playerIds: ReadonlySet<string>): void {
    for (const death of this.#deaths.values()) {
      const isSettled = !this.world.deaths.has(death.deathId);
      if (isSettled && death.killerId !== null && playerIds.has(death.killerId)) death.killedBy = ERASED_NAME;
    }
  }

  /** Runs one command in a tick of its own. */
  send<C extends Command>(command: C): Result<C["type"]> {
    // A tick answers each command with the result of that command's type.
    return this.tick([command]).results[0] as Result<C["type"]>;
  }

  advance(ticks: number): void {
    for (let i = 0; i < ticks; i++) this.tick();
  }

  player(playerId: string): PlayerView | undefined {
    const player = this.#players.get(playerId);
    return player && playerView(player, openLocksOf(this.world, player), this.world.catalog.rules);
  }

  death(deathId: string): DeathView | undefined {
    const death = this.#deaths.get(deathId);
    return death && deathView(death, this.world.gravestones.get(death.gravestoneId ?? ""));
  }

  /** Everything on the position's tile, or with `viewerId` what that player sees there. */
  pile(position: Spot, viewerId?: string): PileView {
    const tileKey = tileKeyOf(position);
    const stacks = [false, true].flatMap((test) => pileAt(this.world, { position, test }));
    if (viewerId === undefined) return pileView(tileKey, stacks);
    const viewer = { playerId: viewerId, test: this.#players.get(viewerId)?.test ?? false };
    return pileView(
      tileKey,
      stacks.filter((stack) => isVisibleTo(stack, viewer)),
    );
  }

  snapshot(): Snapshot {
    return snapshotOf(stateOf(this.world));
  }
}
