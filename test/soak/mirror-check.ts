import { Mirror } from "@sexton/client";
import { readEvents } from "@sexton/db";
import { playerView, snapshotOf, stateOf, type World } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { Finding, type Tally } from "./auditor/tally.ts";
import { mustMatch } from "./twin.ts";

/** The client's mirror, fed every stored event from the world's start. It must equal one made from a fresh snapshot. */
export class MirrorCheck {
  readonly #mirror = new Mirror();
  readonly #seen: Tally;

  constructor(seen: Tally) {
    this.#seen = seen;
  }

  async check(db: Db, world: World): Promise<void> {
    const mirror = this.#mirror;
    const events = readEvents(db, mirror.seq, Number.POSITIVE_INFINITY);
    if (!events) throw new Finding(`The events after ${mirror.seq} are gone`);
    for (const { json } of events) mirror.apply(JSON.parse(json));

    const fresh = new Mirror(snapshotOf(stateOf(world)));
    for (const kind of ["gravestones", "groundItems", "resources"] as const)
      mustMatch(`The mirror's ${kind} differ`, Object.fromEntries(mirror[kind]), Object.fromEntries(fresh[kind]));
    mustMatch("The mirror has other players", [...mirror.players.keys()].sort(), [...fresh.players.keys()].sort());

    const reader = {
      async player(playerId: string) {
        const player = world.players.get(playerId);
        return player && playerView(player, [], world.catalog.rules);
      },
    };
    for (const playerId of fresh.players.keys()) {
      // Until the player's next join, only events keep these up.
      if (mirror.slots(playerId)?.containers) this.#seen.add("containers that a mirror followed", 1);
      else await mirror.loadContainers(reader, playerId);
      await fresh.loadContainers(reader, playerId);
      mustMatch(`The mirror's slots of ${playerId} differ`, slotsIn(mirror, playerId), slotsIn(fresh, playerId));
    }
  }
}

/** An empty container and one that isn't listed are the same. */
function slotsIn(mirror: Mirror, playerId: string) {
  const slots = mirror.slots(playerId);
  const containers = Object.entries(slots?.containers ?? {}).filter(([, entries]) => entries.length > 0);
  return { ...slots, containers: Object.fromEntries(containers) };
}
