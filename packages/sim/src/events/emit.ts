import type { World } from "../world/world.ts";
import type { EventBody } from "./schemas.ts";

/** What an event is about. Whatever is about a test death goes to the server alone. */
export interface Subject {
  test: boolean;
}

/** The subject of events that no test death can cause. */
export const REAL: Subject = { test: false };

export function tellAll(world: World, about: Subject, body: EventBody): void {
  if (about.test) tellServer(world, about, body);
  else world.journal.events.push({ seq: ++world.counters.event, tick: world.tick, audience: "all", ...body });
}

export function tellPlayer(world: World, about: Subject, to: string, body: EventBody): void {
  const seq = ++world.counters.event;
  const { tick, journal } = world;
  if (about.test) journal.events.push({ seq, tick, audience: "server", to, test: true, ...body });
  else journal.events.push({ seq, tick, audience: "player", to, ...body });
}

export function tellServer(world: World, about: Subject, body: EventBody): void {
  const seq = ++world.counters.event;
  world.journal.events.push({ seq, tick: world.tick, audience: "server", ...(about.test && { test: true }), ...body });
}
