// The part of a game server that talks to Sexton. It keeps no items of its own: it asks, and passes on what it hears.
import { Mirror, type Position, type SextonClient, type Update, type WorldEvent } from "sexton/client";

/** What a player's game client is sent. A `SCENE` replaces all that it knew. */
export type Message = WorldEvent | ({ type: "SCENE" } & ReturnType<GameServer["sceneFor"]>);

/** Stands in for a player's socket. */
export type Connection = (message: Message) => void;

export class GameServer {
  readonly world = new Mirror();
  readonly #sexton: SextonClient;
  readonly #connections = new Map<string, Connection>();

  constructor(sexton: SextonClient) {
    this.#sexton = sexton;
  }

  /** Follows the world until `signal` aborts. Calls `onReady` once players may connect. */
  async run(signal: AbortSignal, onReady: () => void): Promise<void> {
    // Sexton still has everyone online who was connected to this server before it last stopped.
    await this.#sexton.send({ type: "world.disconnectAll" });
    for await (const update of this.#sexton.follow({ signal })) {
      this.world.apply(update);
      this.#route(update);
      if (update.type === "SNAPSHOT") onReady();
    }
  }

  connect(playerId: string, name: string, position: Position, connection: Connection) {
    this.#connections.set(playerId, connection);
    connection({ type: "SCENE", ...this.sceneFor(playerId) });
    return this.#sexton.send({ type: "player.join", playerId, name, position });
  }

  disconnect(playerId: string) {
    this.#connections.delete(playerId);
    return this.#sexton.send({ type: "player.leave", playerId });
  }

  /** The mirror knows everything, so a player gets only their own holdings and the stacks that they may see. */
  sceneFor(playerId: string) {
    const { players, gravestones, groundItems, resources } = this.world;
    return {
      self: players.get(playerId),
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
