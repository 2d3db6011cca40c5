import { VERSION } from "@sexton/reader/wire";
import { type Fault, readHealth } from "../ops/read-health";
import type { MemberContext } from "../server/guards";
import { pulseOf } from "../server/pulse";
import { inWorld, type Services } from "../server/services";
import { fleetProcedure, relay, router } from "../server/trpc";

/** Who is signed in, which worlds they may see, and how far the page's world has got. */
export async function readStatus({ member, worlds, allWorlds, namedWorld, hasWorldsFile }: MemberContext) {
  const isOnlyWorld = namedWorld === undefined && allWorlds.length === 1;
  const shown = worlds.find(({ id }) => isOnlyWorld || id === namedWorld);
  // A world that can't be read must not take the frame down with it. Each page's own query says what is wrong.
  const pulse = shown && (await pulseOf(shown));
  const world = pulse?.status ?? null;
  const { id, name, email, role } = member;
  return {
    member: { id, name, email, role, worlds: member.worlds },
    // By the server's clock, since the browser's may be wrong.
    world: world && { ...world, tickAgeMs: Math.max(0, Date.now() - world.timeMs) },
    fleet: {
      hasWorldsFile,
      worldIds: worlds.map(({ id }) => id),
      hasSeveral: allWorlds.length > 1,
      versions: pulse?.version && pulse.version !== VERSION ? { console: VERSION, reader: pulse.version } : null,
    },
  };
}

const UNKNOWN: Fault = { state: "Unknown", title: "The console can't check the world", detail: "See its Ops page." };

/** A world's line in the switcher. Whatever goes wrong with one, the others keep theirs. */
async function sumUp(services: Services) {
  const health = await readHealth(services).catch(() => undefined);
  return {
    worldId: services.worldId,
    tick: health?.lastTick?.tick ?? null,
    fault: health ? health.fault : UNKNOWN,
    isBalanced: !health?.worker?.ledgerCheck?.imbalance,
    otherVersion: health?.otherVersion ?? null,
  };
}

export const worldRouter = router({
  status: fleetProcedure("read").query(({ ctx }) => readStatus(ctx)),

  all: fleetProcedure("read").query(({ ctx }) => Promise.all(ctx.worlds.map((world) => sumUp(inWorld(ctx, world))))),

  map: relay("read", (reader) => reader.world.map),
});
