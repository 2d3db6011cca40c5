import { createClient, type SextonClient } from "@sexton/client";
import type { Clock, Command, Result } from "@sexton/protocol";
import { freePort } from "../tools/programs.ts";
import { type SextonProcess, type SpawnOptions, scratchDir, spawnSexton } from "./command.ts";
import { until } from "./waiting.ts";

export const GAME_TOKEN = "game-token-for-tests";
export const STAFF_TOKEN = "staff-token-for-tests";
/** The fields that every staff command needs. */
export const STAFF = { actor: "test", reason: "a test" };

/** For tests that don't need the retry queue: a Redis that isn't there costs nothing to start. */
export const unreachableRedis = async () => `redis://127.0.0.1:${await freePort()}`;

export interface WorkerOptions extends SpawnOptions {
  dataDir?: string;
  /** Default: the bundled world. */
  manifests?: string;
  clock?: Clock;
  flags?: (string | number)[];
  /** Without one the queue is on PGlite, whose first start takes several seconds of CPU. */
  redisUrl?: string;
}

/** A real `sexton worker` on a free port, which it keeps across restarts. */
export class TestWorker {
  readonly dataDir: string;
  options: WorkerOptions;
  url = "";
  #process: SextonProcess | undefined;

  static async start(options: WorkerOptions = {}): Promise<TestWorker> {
    const worker = new TestWorker(options);
    await worker.launch();
    return worker;
  }

  constructor(options: WorkerOptions) {
    this.options = options;
    this.dataDir = options.dataDir ?? scratchDir();
  }

  get process(): SextonProcess {
    if (!this.#process) throw new Error("The worker has not been launched");
    return this.#process;
  }

  /** With the staff token. */
  get client(): SextonClient {
    return createClient({ url: this.url, token: STAFF_TOKEN });
  }

  async launch(): Promise<void> {
    const { manifests, clock = "manual", flags = [], redisUrl, env } = this.options;
    const port = this.url ? new URL(this.url).port : 0;
    const args = ["worker", "--data", this.dataDir, "--port", port, "--clock", clock, "--seed", 1, "--allow-faults"];
    this.#process = spawnSexton([...args, ...(manifests ? ["--manifests", manifests] : []), ...flags], {
      ...this.options,
      env: { SEXTON_GAME_TOKEN: GAME_TOKEN, SEXTON_STAFF_TOKEN: STAFF_TOKEN, REDIS_URL: redisUrl, ...env },
    });
    const { child, output } = this.#process;
    this.url = await until("the worker to start", () => {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error(`The worker exited: ${output.stderr}`);
      return /"url":"(http[^"]+)"/.exec(output.stdout)?.[1];
    });
  }

  /** Gives the exit code. */
  stop(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    this.process.child.kill(signal);
    return this.process.exited;
  }

  async crashAndRestart(): Promise<void> {
    await this.stop();
    await this.launch();
  }

  /** A string body is sent as it is. */
  request(method: string, path: string, body?: unknown, token: string | null = STAFF_TOKEN): Promise<Response> {
    return fetch(this.url + path, {
      method,
      headers: token === null ? {} : { authorization: `Bearer ${token}` },
      body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
    });
  }

  /** Sends commands in one request, so that they run in one tick. */
  async batch(commands: unknown[]): Promise<{ tick: number; seq: number; results: Result[] }> {
    const response = await this.request("POST", "/v1/commands", { commands });
    const text = await response.text();
    if (!response.ok) throw new Error(`${response.status}: ${text}`);
    return JSON.parse(text);
  }

  /** Like `batch`, but each command must succeed. Gives the last result. */
  async ok(...commands: Command[]): Promise<Result | undefined> {
    const { results } = await this.batch(commands);
    const refused = results.findIndex((result) => !result.ok);
    if (refused >= 0) throw new Error(`${commands[refused]?.type} was refused: ${JSON.stringify(results[refused])}`);
    return results.at(-1);
  }

  /** The sum of the series of `sexton_<name>` whose labels contain `labels`. */
  async metric(name: string, labels = ""): Promise<number> {
    const lines = (await (await this.request("GET", "/metrics")).text()).split("\n");
    const series = lines.filter((line) => line.startsWith(`sexton_${name}{`) && line.includes(labels));
    if (series.length === 0) throw new Error(`There is no series of sexton_${name} with ${labels || "any labels"}`);
    return series.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }
}
