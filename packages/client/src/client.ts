import type {
  AuditEntry,
  Command,
  CommandOf,
  CommandType,
  DeathView,
  PileView,
  PlayerView,
  ResourceView,
  Result,
  Snapshot,
  WorldEvent,
} from "@sexton/sim";
import { backOff } from "./backoff.ts";
import { SextonError } from "./error.ts";
import { type FollowOptions, follow, type Update } from "./follow.ts";
import { Outbox } from "./outbox.ts";
import type { WorkerStatus } from "./status.ts";
import { type Tile, tileKeyOf } from "./tile.ts";
import { type Request, Transport } from "./transport.ts";

export interface ClientOptions {
  /** The worker's address, such as `http://127.0.0.1:4600`. */
  url: string | URL;
  token: string;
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
  /** Stops the wait. A command that has not left yet is then never sent. */
  signal?: AbortSignal;
}

export interface AuditRecord extends AuditEntry {
  tick: number;
  timeMs: number;
}

export interface Fault {
  fault: "death_save" | "tick_commit" | "slow_tick" | "crash_after_commit";
  count?: number;
  ms?: number;
}

export function createClient(options: ClientOptions): SextonClient {
  return new SextonClient(options);
}

/** A worker's API. It holds nothing open between calls, so there is nothing to close. */
export class SextonClient {
  readonly #transport: Transport;
  readonly #outbox: Outbox;
  readonly #options: Required<Omit<ClientOptions, "url" | "token">>;

  constructor(options: ClientOptions) {
    const { url, token, timeoutMs = 120_000, requestTimeoutMs = 30_000, retry = true, onRetry = () => {} } = options;
    this.#options = { timeoutMs, requestTimeoutMs, retry, onRetry };
    this.#transport = new Transport(url, token);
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

  /** The world's events, as they become durable. After a gap that can't be filled, a new snapshot comes first. */
  follow(options: FollowOptions = {}): AsyncGenerator<Update, void> {
    return follow(this.#transport, options, this.#options.onRetry);
  }

  player(playerId: string, call?: CallOptions): Promise<PlayerView | undefined> {
    return this.#find("players", playerId, call);
  }

  death(deathId: string, call?: CallOptions): Promise<DeathView | undefined> {
    return this.#find("deaths", deathId, call);
  }

  resource(nodeId: string, call?: CallOptions): Promise<ResourceView | undefined> {
    return this.#find("resources", nodeId, call);
  }

  /** Everything on a tile, named by its key or by a position on it; with `viewer`, what that player sees there. */
  pile(tile: Tile, { viewer, ...call }: CallOptions & { viewer?: string } = {}): Promise<PileView> {
    return this.#read({ path: `v1/piles/${encodeURIComponent(tileKeyOf(tile))}`, query: { viewer } }, call);
  }

  snapshot(call?: CallOptions): Promise<Snapshot> {
    return this.#read({ path: "v1/snapshot" }, call);
  }

  /** One page of stored events, oldest first. */
  async events({ after = 0, limit, ...call }: CallOptions & { after?: number; limit?: number } = {}) {
    return (await this.#read<{ events: WorldEvent[] }>({ path: "v1/events", query: { after, limit } }, call)).events;
  }

  /** Audit rows, newest first. Needs the staff token. */
  async audit(options: CallOptions & { playerId?: string; action?: string; limit?: number } = {}) {
    const { playerId, action, limit, ...call } = options;
    const request = { path: "v1/audit", query: { playerId, action, limit } };
    return (await this.#read<{ entries: AuditRecord[] }>(request, call)).entries;
  }

  /** The worker's health. Needs the staff token. */
  status(call?: CallOptions): Promise<WorkerStatus> {
    return this.#read({ path: "v1/status" }, call);
  }

  /** Runs ticks on a worker with a manual clock, and gives the last one's number. Never tried twice. */
  async ticks(count: number, call?: CallOptions): Promise<number> {
    return (await this.#post<{ tick: number }>("v1/ticks", { count }, call)).tick;
  }

  /** Injects a fault into a worker that allows them. Never tried twice. */
  async fault(fault: Fault, call?: CallOptions): Promise<void> {
    await this.#post("v1/faults", fault, call);
  }

  #post<T>(path: string, body: object, { timeoutMs = this.#options.timeoutMs, signal }: CallOptions = {}): Promise<T> {
    return this.#transport.json({ path, body: JSON.stringify(body), signal }, timeoutMs);
  }

  async #find<T>(kind: string, id: string, call?: CallOptions): Promise<T | undefined> {
    try {
      return await this.#read<T>({ path: `v1/${kind}/${encodeURIComponent(id)}` }, call);
    } catch (error) {
      if (error instanceof SextonError && error.code === "not_found") return undefined;
      throw error;
    }
  }

  async #read<T>(request: Request, { timeoutMs = this.#options.timeoutMs, signal }: CallOptions = {}): Promise<T> {
    const { retry, requestTimeoutMs, onRetry } = this.#options;
    const deadline = performance.now() + timeoutMs;
    const leftMs = () => Math.ceil(deadline - performance.now());
    for (let failures = 1; ; failures++) {
      try {
        return await this.#transport.json<T>({ ...request, signal }, Math.min(requestTimeoutMs, leftMs()));
      } catch (error) {
        if (!retry || !(error instanceof SextonError) || !error.transient || leftMs() <= 0) throw error;
        onRetry(error);
        await backOff(failures, error, signal, leftMs());
        if (leftMs() <= 0) throw error;
      }
    }
  }
}
