// The part of a game server that talks to Sexton. It keeps no items of its own: it asks, and passes on what it hears.
import { setTimeout } from "node:timers/promises";
import { Mirror, type Position, type SextonClient, type Update, type WorldEvent } from "sexton/client";
import { Bank } from "./bank.ts";
import { Combat } from "./combat.ts";

/** What a player's game client is sent. A `SCENE` replaces all that it knew. */
export type Message = WorldEvent | ({ type: "SCENE" } & ReturnType<GameServer["sceneFor"]>);

/** Stands in for a player's socket. */
export type Connection = (message: Message) => void;

export class GameServer {
  readonly world = new Mirror();
  readonly bank: Bank;
  readonly combat: Combat;
  readonly #sexton: SextonClient;
  readonly #connections = new Map<string, Connection>();

  constructor(sexton: SextonClient) {
    this.#sexton = sexton;
    this.bank = new Bank(sexton, this.world);
    this.combat = new Combat(sexton, this.world);
  }

  /** Runs the game until `signal` aborts. Calls `onReady` once players may connect. */
  async run(tickMs: number, signal: AbortSignal, onReady: () => void): Promise<void> {
    // Sexton still has everyone online who was connected to this server before it last stopped.
    await Promise.all([this.#sexton.send({ type: "world.disconnectAll" }), this.#sexton.endTick()]);
    await Promise.all([this.#tick(tickMs, signal), this.#follow(signal, onReady)]);
  }

  /** Whatever players did since the last tick has been sent already, and runs in this one. */
  async #tick(tickMs: number, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await Promise.all([this.combat.tick(), this.#sexton.endTick(), setTimeout(tickMs)]);
    }
  }

  async #follow(signal: AbortSignal, onReady: () => void): Promise<void> {
    for await (const update of this.#sexton.follow({ signal })) {
      this.world.apply(update);
      this.#route(update);
      if (update.type === "PLAYER_RESPAWNED") this.combat.place(update.playerId, update.spawnPosition);
      if (update.type === "SNAPSHOT") onReady();
    }
  }

  connect(playerId: string, name: string, position: Position, connection: Connection) {
    this.#connections.set(playerId, connection);
    this.combat.place(playerId, position);
    connection({ type: "SCENE", ...this.sceneFor(playerId) });
    return this.#sexton.send({ type: "player.join", playerId, name, position });
  }

  walk(playerId: string, position: Position): void {
    this.combat.place(playerId, position);
    void this.#sexton.send({ type: "player.move", playerId, position });
  }

  disconnect(playerId: string) {
    this.combat.remove(playerId);
    this.#connections.delete(playerId);
    return this.#sexton.send({ type: "player.leave", playerId });
  }

  /** The mirror knows everything, so a player gets only their own holdings and the stacks that they may see. */
  sceneFor(playerId: string) {
    const { gravestones, groundItems, resources } = this.world;
    return {
      self: this.world.slots(playerId),
      gravestones: [...gravestones.values()],
      groundItems: [...groundItems.values()].filter(
        (stack) => stack.lootProtectionTick === undefined || stack.droppedBy === playerId,
      ),
      resources: [...resources.values()],
    };
  }

  #route(update: Update): void {
    if (update.type === "SNAPSHOT") {
      for (const [playerId, send] of this.#connections) send({ type: "SCENE", ...this.sceneFor(playerId) });
    } else if (update.audience === "all") {
      for (const send of this.#connections.values()) send(update);
    } else if (update.audience === "player" && update.to !== undefined) {
      this.#connections.get(update.to)?.(update);
    }
    // What is for the `server` stays here.
  }
}
