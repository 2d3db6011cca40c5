import { isDeepStrictEqual } from "node:util";
import type { Command, Result } from "@sexton/protocol";
import { type Catalog, Sandbox, stateOf, TICK_MS, type TickInput, type World, type WorldState } from "@sexton/sim";
import { Finding } from "./auditor/tally.ts";

/**
 * The same world with nothing going wrong: no database, no faults, and only the commands that succeeded, each once.
 * If it ever differs from the real one, then a refusal, a dry run, a resend or a recovery changed something.
 */
export class Twin {
  readonly #sandbox: Sandbox;

  constructor(catalog: Catalog, seed: number) {
    this.#sandbox = new Sandbox(catalog, { seed });
  }

  follow({ timeMs, runId = "" }: TickInput, commands: Command[], realResults: Result[]): void {
    this.#sandbox.world.timeMs = timeMs - TICK_MS;
    this.#sandbox.world.runId = runId;
    const { results } = this.#sandbox.tick(commands);
    this.#sandbox.events.length = 0;
    mustMatch("With its refused commands left out, the tick answers differently", realResults, results);
  }

  restart(catalog: Catalog): void {
    this.#sandbox.restart(catalog);
  }

  reload(catalog: Catalog): void {
    this.#sandbox.reload(catalog);
  }

  mustEqual(real: World): void {
    // Refusals and restarts are announced, so only the real world counts those events.
    const quiet = (state: WorldState) => ({ ...state, counters: { ...state.counters, event: 0 } });
    mustMatch("The world differs from its twin", quiet(stateOf(real)), quiet(stateOf(this.#sandbox.world)));
  }
}

export function mustMatch(what: string, one: unknown, other: unknown): void {
  // Several times faster than a deep comparison, which is needed only when keys come in another order.
  if (JSON.stringify(one) === JSON.stringify(other)) return;
  const difference = firstDifference(one, other, "");
  if (difference) throw new Finding(`${what}, at ${difference}`);
}

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function firstDifference(one: unknown, other: unknown, path: string): string | undefined {
  if (isDeepStrictEqual(one, other)) return undefined;
  if (!isRecord(one) || !isRecord(other)) return `${path}: ${JSON.stringify(one)} against ${JSON.stringify(other)}`;
  for (const key of new Set([...Object.keys(one), ...Object.keys(other)])) {
    const difference = firstDifference(one[key], other[key], `${path}.${key}`);
    if (difference) return difference;
  }
  return undefined;
}
