import type {
  AnswerOf,
  AuditRecord,
  Command,
  CommandOf,
  CommandType,
  DeathView,
  Endpoint,
  Fault,
  KeyChange,
  KeyVerb,
  ManifestsReload,
  PileView,
  PlayerView,
  Refusal,
  ReloadRequest,
  ResourceView,
  Result,
  Snapshot,
  WorkerKey,
  WorkerStatus,
  WorldEvent,
} from "@sexton/protocol";
import { backOff } from "./backoff.ts";
import { SextonError } from "./error.ts";
import { type FollowOptions, follow, type Update } from "./follow.ts";
import { Outbox } from "./outbox.ts";
import { type Tile, tileKeyOf } from "./tile.ts";
import { type Request, Transport, type WorldId } from "./transport.ts";

export interface ClientOptions {
  /** The worker's address, such as `http://127.0.0.1:4600`. */
  url: string | URL;
  /** A named key, or one of the world's two tokens. */
  token: string;
  /**
   * The id of the world that is meant. Another world's worker then runs nothing, and calls fail with `wrong_world`.
   * A function is asked before each request, for a program that learns the id after it starts.
   */
  world?: WorldId;
  /** How long a call may take, with all its tries. Default 2 minutes. */
  timeoutMs?: number;
  /** How long one try may take. Default 30 s. */
  requestTimeoutMs?: number;
  /** With `false`, a command or a read fails at the first sign of trouble. `follow` always resumes. */
  retry?: boolean;
  /** Told of each failure that the client is about to ride out, for the game's log. */
  onRetry?: (error: SextonError) => void;
}

export interface CallOptions {
  /** Overrides the client's `timeoutMs`. */
  timeoutMs?: number;
  /** Stops the wait. A command that has not left yet is then never sent, unless it is a move. */
  signal?: AbortSignal;
}

export interface HopOptions extends CallOptions {
  /** The other world's id, and its client. */
  toWorld: string;
  to: Pick<SextonClient, "send">;
}

/** With `away`, the player is not in this world. If the other refused them, hop again once the cause has passed. */
export type HopResult = { ok: true } | (Refusal & { away: boolean });

export function createClient(options: ClientOptions): SextonClient {
  return new SextonClient(options);
}

/** A worker's API. It holds nothing open between calls, so there is nothing to close. */
export class SextonClient {
  readonly #transport: Transport;
  readonly #outbox: Outbox;
  readonly #options: Required<Omit<ClientOptions, "url" | "token" | "world">>;

  constructor(options: ClientOptions) {
    const { url, token, timeoutMs = 120_000, requestTimeoutMs = 30_000, retry = true, onRetry = () => {} } = options;
    this.#options = { timeoutMs, requestTimeoutMs, retry, onRetry };
    this.#transport = new Transport(url, token, options.world);
    this.#outbox = new Outbox(this.#transport, this.#options);
  }

  /**
   * Runs a command once, after every command that this client was given before it, and gives its result when that is
   * durable. A refusal is a result. Only the lack of an answer rejects, with a `SextonError`.
   */
  send<Type extends CommandType>(
    command: CommandOf<Type> & { type: Type },
    { timeoutMs = this.#options.timeoutMs, signal }: CallOptions = {},
  ): Promise<Result<Type>> {
    // The worker answers each command with the result of that command's type.
    return this.#outbox.send(command satisfies Command, { timeoutMs, signal }) as Promise<Result<Type>>;
  }

  /**
   * Has a worker with `--clock game` run one tick with every command sent so far, and gives its number once they all
   * have their results. Any other clock ticks as it would have. Commands sent after this call wait for it.
   */
  endTick({ timeoutMs = this.#options.timeoutMs, signal }: CallOptions = {}): Promise<number> {
    return this.#outbox.endTick({ timeoutMs, signal });
  }

  /**
   * Moves an offline player from this world to another. It is safe to call again, after an error or from a game server
   * that has restarted, and then finishes what is left. `timeoutMs` is for each of its two commands.
   */
  async hop(playerId: string, { toWorld, to, ...call }: HopOptions): Promise<HopResult> {
    // Neither command needs an id that outlives this call: each world remembers its half of a hop for ever.
    const left = await this.send({ type: "player.transferOut", playerId, toWorld }, call);
    if (!left.ok) return { ...left, away: left.code === "player_away" };
    const arrived = await to.send({ type: "player.transferIn", transfer: left.transfer }, call);
    return arrived.ok || arrived.arrived ? { ok: true } : { ...arrived, away: true };
  }

  /** The world's events, as they become durable. After a gap that can't be filled, a new snapshot comes first. */
  follow(options: FollowOptions = {}): AsyncGenerator<Update, void> {
    return follow(this.#transport, options, this.#options.onRetry);
  }

  player(playerId: string, call?: CallOptions): Promise<PlayerView | undefined> {
    return this.#find({ route: "GET /v1/players/{id}", params: { id: playerId } }, call);
  }

  death(deathId: string, call?: CallOptions): Promise<DeathView | undefined> {
    return this.#find({ route: "GET /v1/deaths/{id}", params: { id: deathId } }, call);
  }

  resource(nodeId: string, call?: CallOptions): Promise<ResourceView | undefined> {
    return this.#find({ route: "GET /v1/resources/{nodeId}", params: { nodeId } }, call);
  }

  /** Everything on a tile, named by its key or by a position on it; with `viewer`, what that player sees there. */
  pile(tile: Tile, { viewer, ...call }: CallOptions & { viewer?: string } = {}): Promise<PileView> {
    return this.#read(
      { route: "GET /v1/piles/{tileKey}", params: { tileKey: tileKeyOf(tile) }, query: { viewer } },
      call,
    );
  }

  snapshot(call?: CallOptions): Promise<Snapshot> {
    return this.#read({ route: "GET /v1/snapshot" }, call);
  }

  /** One page of stored events, oldest first. */
  async events({
    after = 0,
    limit,
    ...call
  }: CallOptions & { after?: number; limit?: number } = {}): Promise<WorldEvent[]> {
    return (await this.#read({ route: "GET /v1/events", query: { after, limit } }, call)).events;
  }

  /** Audit rows, newest first. Needs the staff token. */
  async audit(
    options: CallOptions & { playerId?: string; action?: string; limit?: number } = {},
  ): Promise<AuditRecord[]> {
    const { playerId, action, limit, ...call } = options;
    return (await this.#read({ route: "GET /v1/audit", query: { playerId, action, limit } }, call)).entries;
  }

  /** The worker's health. Needs the staff token. */
  status(call?: CallOptions): Promise<WorkerStatus> {
    return this.#read({ route: "GET /v1/status" }, call);
  }

  /** Has the worker read its manifests again. Needs the staff token. Never tried twice. */
  reloadManifests(request: ReloadRequest = {}, call?: CallOptions): Promise<ManifestsReload> {
    return this.#once({ route: "POST /v1/manifests/reload", body: request }, call);
  }

  /** The world's named keys, newest first. Needs the staff token. */
  async keys(call?: CallOptions): Promise<WorkerKey[]> {
    return (await this.#read({ route: "GET /v1/keys" }, call)).keys;
  }

  /** Adds, revokes or confirms a key, and gives it as it then is. Needs the staff token. Safe to repeat. */
  changeKey(verb: KeyVerb, change: KeyChange, call?: CallOptions): Promise<WorkerKey> {
    return this.#once({ route: `POST /v1/keys/${verb}`, body: change }, call);
  }

  /** Runs ticks on a worker with a manual clock, and gives the last one's number. Never tried twice. */
  async ticks(count: number, call?: CallOptions): Promise<number> {
    return (await this.#once({ route: "POST /v1/ticks", body: { count } }, call)).tick;
  }

  /** Injects a fault into a worker that allows them. Never tried twice. */
  async fault(fault: Fault, call?: CallOptions): Promise<void> {
    await this.#once({ route: "POST /v1/faults", body: fault }, call);
  }

  #once<At extends Endpoint>(
    request: Request<At>,
    { timeoutMs = this.#options.timeoutMs, signal }: CallOptions = {},
  ): Promise<AnswerOf<At>> {
    return this.#transport.json({ ...request, signal }, timeoutMs);
  }

  async #find<At extends Endpoint>(request: Request<At>, call?: CallOptions): Promise<AnswerOf<At> | undefined> {
    try {
      return await this.#read(request, call);
    } catch (error) {
      if (error instanceof SextonError && error.code === "not_found") return undefined;
      throw error;
    }
  }

  async #read<At extends Endpoint>(
    request: Request<At>,
    { timeoutMs = this.#options.timeoutMs, signal }: CallOptions = {},
  ): Promise<AnswerOf<At>> {
    const { retry, requestTimeoutMs, onRetry } = this.#options;
    const deadline = performance.now() + timeoutMs;
    const leftMs = () => Math.ceil(deadline - performance.now());
    for (let failures = 1; ; failures++) {
      try {
        return await this.#transport.json({ ...request, signal }, Math.min(requestTimeoutMs, leftMs()));
      } catch (error) {
        if (!retry || !(error instanceof SextonError) || !error.transient || leftMs() <= 0) throw error;
        onRetry(error);
        await backOff(failures, error, signal, leftMs());
        if (leftMs() <= 0) throw error;
      }
    }
  }
}
