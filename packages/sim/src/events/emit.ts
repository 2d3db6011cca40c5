import type { EventBody, WorldEvent } from "@sexton/protocol";
import type { World } from "../world/world.ts";

/** What an event is about. Whatever is about a test death goes to the server alone. */
export interface Subject {
  test: boolean;
}

/** The subject of events that no test death can cause. */
export const REAL: Subject = { test: false };

export function tellAll(world: World, about: Subject, body: EventBody): void {
  emit(world, about, "all", body);
}

export function tellPlayer(world: World, about: Subject, to: string, body: EventBody): void {
  emit(world, about, "player", body).to = to;
}

export function tellServer(world: World, about: Subject, body: EventBody): void {
  emit(world, about, "server", body);
}

/** The body becomes the event, so it must be a new object. Copying it would cost more than the move that it reports. */
function emit(world: World, about: Subject, audience: WorldEvent["audience"], body: EventBody): WorldEvent {
  const event = body as WorldEvent;
  event.seq = ++world.counters.event;
  event.tick = world.tick;
  event.audience = about.test ? "server" : audience;
  if (about.test) event.test = true;
  world.journal.events.push(event);
  return event;
}
