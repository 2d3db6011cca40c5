import { askWorlds } from "./ask.ts";
import { judge } from "./judge.ts";
import type { Whereabouts } from "./report.ts";
import { gather, type KnownCharacter, readPlayers, toSighting } from "./standings.ts";
import type { FleetWorld } from "./world.ts";
import type { MissingWorld } from "./world-error.ts";

export interface Located {
  /** One for each home, with those who never left. */
  characters: Whereabouts[];
  missing: MissingWorld[];
}

/** Where each character with this id is, as far as the worlds that answer know. */
export async function locate(worlds: readonly FleetWorld[], playerId: string): Promise<Located> {
  const read = async (): Promise<Located> => {
    const { answers, missing } = await askWorlds(worlds, (world) => readPlayers(world, [playerId]));
    const answered = answers.map(({ worldId }) => worldId);
    const characters = [...gather(answers).values()].map((character) => whereIs(character, answered, missing));
    return { characters, missing };
  };
  const first = await read();
  // A hop between two worlds' answers looks like a fault.
  return first.characters.some(({ state }) => state === "two" || state === "none") ? read() : first;
}

function whereIs(
  { playerId, home, standings }: KnownCharacter,
  worldIds: string[],
  missing: MissingWorld[],
): Whereabouts {
  const { hop, destinations, source, fault } = judge(standings, worldIds);
  const [worldId] = destinations;
  const stateOf = (): Whereabouts["state"] => {
    if (!fault) return standings.some((each) => each.hop === hop && each.status === "merged") ? "merged" : "in";
    if (fault.kind !== "none") return fault.kind;
    if (missing.some((world) => world.worldId === worldId)) return "unknown";
    return source === undefined ? "none" : "between";
  };
  return {
    playerId,
    home,
    state: stateOf(),
    worldId,
    fromWorld: source ?? null,
    hop,
    sightings: standings.map(toSighting),
  };
}
