// The game's side of a benchmark: it sends the workload through the HTTP API, and follows the events.
import type { Command, Result } from "@sexton/protocol";
import type { Workload } from "./workload.ts";

const COMMANDS_PER_REQUEST = 5000;

interface Answer {
  tick: number;
  seq: number;
  results: Result[];
}

export class GameServer {
  readonly #url: string;
  readonly #headers: Record<string, string>;
  readonly #workload: Workload;

  constructor(url: string, token: string, workload: Workload) {
    this.#url = url;
    this.#headers = { authorization: `Bearer ${token}` };
    this.#workload = workload;
  }

  async post(commands: Command[]): Promise<Answer> {
    const body = JSON.stringify({ commands });
    const response = await fetch(`${this.#url}/v1/commands`, { method: "POST", headers: this.#headers, body });
    if (!response.ok) throw new Error(`The worker answered ${response.status}: ${await response.text()}`);
    return JSON.parse(await response.text());
  }

  async setUp(): Promise<void> {
    for (const batch of inBatches(this.#workload.setUp())) await this.post(batch);
  }

  /** Gives the commands that it sent, and the last tick that they ran in. */
  async playTick(): Promise<{ commands: Command[]; tick: number }> {
    const commands = this.#workload.nextTick();
    const ticks = await Promise.all(
      inBatches(commands).map(async (batch) => {
        const { tick, results } = await this.post(batch);
        this.#workload.learn(batch, results);
        return tick;
      }),
    );
    return { commands, tick: Math.max(...ticks) };
  }

  /** Gives a function that stops following. */
  async followEvents(): Promise<() => Promise<void>> {
    const subscription = new AbortController();
    const { seq } = await this.post([]);
    const stream = await fetch(`${this.#url}/v1/events?after=${seq}`, {
      headers: { ...this.#headers, accept: "text/event-stream" },
      signal: subscription.signal,
    });
    const following = stream.body?.pipeTo(new WritableStream()).catch((error) => {
      if (!subscription.signal.aborted) throw error;
    });
    return async () => {
      subscription.abort();
      await following;
    };
  }
}

export const inBatches = (commands: Command[]) =>
  Array.from({ length: Math.ceil(commands.length / COMMANDS_PER_REQUEST) }, (_, i) =>
    commands.slice(i * COMMANDS_PER_REQUEST, (i + 1) * COMMANDS_PER_REQUEST),
  );
