// For answers that are put together from several worlds and the staff file.
import { type AskOptions, askWorlds, type FleetAnswers, type FleetWorld } from "@sexton/fleet";
import type { Worlds } from "@sexton/staff";
import { type MemberContext, worldOf } from "./guards";

/** The worlds to ask, and those whose records in the staff file go with their answers. */
export interface Scope extends Pick<MemberContext, "staffDb" | "hasWorldsFile" | "member" | "worlds"> {
  /** It can name a world that has left the worlds file. */
  recordsOf: Worlds;
}

/** Every world of the member's, whichever page they are on. */
export const memberScope = (context: MemberContext): Scope => ({ ...context, recordsOf: context.member.worlds });

/** The world that the request names, or else every world of the member's. */
export function requestedScope(context: MemberContext): Scope {
  const { namedWorld } = context;
  if (namedWorld === undefined) return memberScope(context);
  return { ...context, worlds: [worldOf(context, namedWorld)], recordsOf: [namedWorld] };
}

/** As `askWorlds`, except that a console's own and only world is never left out: its failure is thrown. */
export async function askScope<Answer>(
  { worlds, hasWorldsFile }: Pick<Scope, "worlds" | "hasWorldsFile">,
  ask: (world: FleetWorld) => Promise<Answer>,
  options?: AskOptions,
): Promise<FleetAnswers<Answer>> {
  if (hasWorldsFile) return askWorlds(worlds, ask, options);
  const answers = await Promise.all(worlds.map(async (world) => ({ worldId: world.id, answer: await ask(world) })));
  return { answers, missing: [] };
}

/** The scope without the worlds that failed to answer, so that a second question doesn't wait for them again. */
export function leavingOut<Some extends Pick<Scope, "worlds">>(scope: Some, missing: { worldId: string }[]): Some {
  return { ...scope, worlds: scope.worlds.filter(({ id }) => !missing.some(({ worldId }) => worldId === id)) };
}

/** The name of each row's player in the row's world, or their id where that world can't say. */
export async function readPlayerNames(scope: Scope, rows: { worldId: string | null; playerId: string | null }[]) {
  const idsIn = (id: string) => [...new Set(rows.flatMap((row) => (row.worldId === id && row.playerId) || []))];
  const worlds = scope.worlds.filter(({ id }) => idsIn(id).length > 0);
  const { answers } = await askScope({ ...scope, worlds }, ({ id, reader }) =>
    reader.audit.playerNames({ playerIds: idsIn(id) }),
  );
  const names = new Map(answers.map(({ worldId, answer }) => [worldId, new Map(answer)]));
  return (worldId: string | null, playerId: string) => names.get(worldId ?? "")?.get(playerId) ?? playerId;
}
