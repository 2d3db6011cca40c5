import type { AnswerOf, BodyOf, Endpoint, ParamsOf, QueryOf } from "@sexton/protocol";
import { HEADERS } from "@sexton/protocol/plain";
import { abortedError, SextonError, timeoutError } from "./error.ts";
import { watchAbort, watchClock } from "./watch.ts";

export type WorldId = string | (() => string | Promise<string>);

export interface Request<At extends Endpoint = Endpoint> {
  route: At;
  params?: ParamsOf<At>;
  query?: QueryOf<At>;
  /** Text is taken to be JSON already. */
  body?: BodyOf<At> | string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Failures to connect, after which nothing can have reached the worker. */
const NOT_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

/** Single HTTP requests to one worker. Every failure is a `SextonError`, and nothing is tried twice. */
export class Transport {
  readonly #base: URL;
  readonly #headers: Headers;
  readonly #world: WorldId | undefined;

  constructor(url: string | URL, token: string, world?: WorldId) {
    const base = URL.canParse(String(url)) ? new URL(url) : undefined;
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) {
      throw new TypeError("The worker's url must look like http://127.0.0.1:4600");
    }
    // Checked here because fetch would quote a bad header, token and all, in its error.
    if (!/^[ -~]+$/.test(token?.trim() ?? "")) throw new TypeError("The worker's token must be printable ASCII text");
    if (world === "") throw new TypeError("The world's id can't be empty");
    if (!base.pathname.endsWith("/")) base.pathname += "/";
    this.#base = base;
    this.#world = world;
    this.#headers = new Headers({ authorization: `Bearer ${token.trim()}` });
  }

  /** The parsed answer, which is not checked, so that a newer worker may add to it. */
  async json<At extends Endpoint>(request: Request<At>, timeoutMs: number): Promise<AnswerOf<At>> {
    const watch = new Watchdog(request.signal, timeoutMs);
    try {
      const response = await this.#fetch(request, watch.signal);
      return parseAnswer(await response.text(), response);
    } catch (error) {
      throw this.#explain(error, watch);
    } finally {
      watch.stop();
    }
  }

  /** The answer's text as it arrives. Fails if the worker says nothing for `silenceMs` while we are listening. */
  async *text<At extends Endpoint>(request: Request<At>, silenceMs: number): AsyncGenerator<string> {
    const watch = new Watchdog(request.signal, silenceMs);
    try {
      const { body } = await this.#fetch(request, watch.signal);
      const reader = body?.getReader();
      const decoder = new TextDecoder();
      for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
        watch.pause();
        yield decoder.decode(chunk.value, { stream: true });
        watch.restart();
      }
    } catch (error) {
      throw this.#explain(error, watch);
    } finally {
      watch.stop();
    }
  }

  async #fetch<At extends Endpoint>(request: Request<At>, signal: AbortSignal): Promise<Response> {
    const { route, params, query = {}, headers: extra = {} } = request;
    // Without its first slash, a path keeps the prefix of a worker that is behind a proxy.
    let [method, path = ""] = route.split(" /");
    for (const [name, value] of Object.entries(params ?? {}))
      path = path.replace(`{${name}}`, encodeURIComponent(`${value}`));
    const url = new URL(path, this.#base);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    const body = typeof request.body === "string" ? request.body : JSON.stringify(request.body);
    const headers = new Headers(this.#headers);
    for (const [name, value] of Object.entries(extra)) headers.set(name, value);
    if (this.#world !== undefined) headers.set(HEADERS.world, await worldHeader(this.#world));
    if (body !== undefined) headers.set("content-type", "application/json");
    const response = await fetch(url, { method, headers, body, signal });
    if (!response.ok) throw httpError(response, await response.text());
    return response;
  }

  #explain(error: unknown, watch: Watchdog): SextonError {
    if (error instanceof SextonError) return error;
    if (watch.error) return watch.error;
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const code = cause instanceof Error && "code" in cause ? String(cause.code) : undefined;
    const reason = code ?? (cause instanceof Error ? cause.message : String(cause));
    return new SextonError("unreachable", `Can't reach the worker at ${this.#base.origin} (${reason})`, {
      cause,
      mayHaveRun: !NOT_CONNECTED.includes(reason),
    });
  }
}

/** Aborts a request when the caller does, or when its time runs out. */
class Watchdog {
  error: SextonError | undefined;
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #unwatch: () => void;
  readonly #timeoutMs: number;
  #stopClock = () => {};

  constructor(caller: AbortSignal | undefined, timeoutMs: number) {
    if (caller?.aborted) throw abortedError(caller);
    this.#timeoutMs = timeoutMs;
    this.#unwatch = watchAbort(caller, (aborted) => this.#abort(abortedError(aborted, true)));
    this.restart();
  }

  restart(): void {
    this.#stopClock = watchClock(this.#timeoutMs, () => this.#abort(timeoutError(this.#timeoutMs, true)));
  }

  pause(): void {
    this.#stopClock();
  }

  stop(): void {
    this.pause();
    this.#unwatch();
    this.#controller.abort();
  }

  #abort(error: SextonError): void {
    this.error = error;
    this.#controller.abort();
  }
}

async function worldHeader(world: WorldId): Promise<string> {
  try {
    return encodeURIComponent(typeof world === "function" ? await world() : world);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new SextonError("unknown_world", `Can't tell which world is meant (${reason})`, { cause });
  }
}

function parseAnswer<T>(text: string, { status }: Response): T {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const message = "The answer is not JSON. Is the url that of a Sexton worker?";
    throw new SextonError("bad_answer", message, { status, cause, mayHaveRun: true });
  }
}

function httpError(response: Response, text: string): SextonError {
  const { status, headers } = response;
  const { code = "bad_answer", message = `The worker's address answered HTTP ${status}` } = errorBody(text);
  const retryAfterSeconds = Number(headers.get("retry-after"));
  return new SextonError(code, message, {
    status,
    retryAfterMs: retryAfterSeconds > 0 ? retryAfterSeconds * 1000 : undefined,
    // A proxy's 502 or 504 says nothing about what the worker did.
    mayHaveRun: status >= 500 && code !== "not_ready",
  });
}

function errorBody(text: string): { code?: string; message?: string } {
  try {
    const { code, message } = JSON.parse(text);
    return typeof code === "string" && typeof message === "string" ? { code, message } : {};
  } catch {
    return {};
  }
}
