import { STAFF_WAIT_MS } from "../ticker/clock.ts";
import type { TickRequest } from "../ticker/protocol.ts";
import { MAX_HELD_BYTES } from "./body.ts";
import type { Services } from "./context.ts";
import { HttpError } from "./errors.ts";
import { MAX_CONNECTIONS } from "./server.ts";

const MAX_COMMANDS_WAITING = 100_000;
/** Requests that wait for an `endTick` must leave it a connection and the memory to be read in. */
const FOR_END_TICK = { commands: MAX_COMMANDS_WAITING, requests: MAX_CONNECTIONS * 0.75, bytes: MAX_HELD_BYTES * 0.75 };

/** What a request takes up while it waits. */
type Load = typeof FOR_END_TICK;

export interface Sender {
  bodyBytes: number;
  /** Whether its later requests stay behind this one until it is let in. */
  keepsOrder: boolean;
}

/** Bounds what waits for a tick, and tells `Health` when a tick is due. */
export class TickQueue {
  readonly #services: Pick<Services, "settings" | "ticker" | "health">;
  /** On the game's clock, the part that only an `endTick` will clear. */
  readonly #forEndTick: Load = { commands: 0, requests: 0, bytes: 0 };

  constructor(services: Pick<Services, "settings" | "ticker" | "health">) {
    this.#services = services;
  }

  /** Takes its place in line at once, or throws. Gives the JSON of the answer. */
  enqueue(request: TickRequest, sender: Sender = { bodyBytes: 0, keepsOrder: false }): Promise<string> {
    const { settings, health } = this.#services;
    // Even an empty request counts, since it too waits.
    const commands = request.kind === "commands" ? Math.max(1, request.inputs.length) : 1;
    const onGameClock = settings.clock === "game";
    const endsTick = onGameClock && request.kind === "commands" && request.endTick;
    if (onGameClock && !endsTick && request.kind === "commands" && request.caller === "game")
      return this.#awaitEndTick(request, { commands, requests: 1, bytes: sender.bodyBytes }, sender);

    // These all clear by themselves. An `endTick` gets room of its own, which only other `endTick`s can fill.
    const limit = MAX_COMMANDS_WAITING * (endsTick ? 2 : 1);
    if (health.commandsWaiting - this.#forEndTick.commands + commands > limit)
      throw new HttpError("too_many_commands", `At most ${limit.toLocaleString("en")} commands may wait for a tick`);
    const tickOver = health.expectTick(onGameClock && !endsTick ? STAFF_WAIT_MS : 0, endsTick);
    return this.#send(request, commands).finally(tickOver);
  }

  #awaitEndTick(request: TickRequest, load: Load, { keepsOrder }: Sender): Promise<string> {
    const measures = ["commands", "requests", "bytes"] as const;
    const full = measures.find((measure) => this.#forEndTick[measure] + load[measure] > FOR_END_TICK[measure]);
    if (full) {
      // Its `endTick` is behind this request, and so would never come.
      if (keepsOrder) this.#services.ticker.tell({ kind: "endTickEarly" });
      const message = `At most ${FOR_END_TICK[full].toLocaleString("en")} ${full} may wait for an endTick`;
      throw new HttpError("too_many_commands", message, { Connection: "close" });
    }
    const count = (sign: number) => {
      for (const measure of measures) this.#forEndTick[measure] += sign * load[measure];
    };
    count(1);
    return this.#send(request, load.commands).finally(() => count(-1));
  }

  #send(request: TickRequest, commands: number): Promise<string> {
    const { ticker, health } = this.#services;
    health.commandsWaiting += commands;
    return ticker.request(request).finally(() => {
      health.commandsWaiting -= commands;
    });
  }
}
