import { VERSION } from "@sexton/reader/wire";
import { Silence } from "./silence.ts";
import type { FleetWorld } from "./world.ts";
import { explainFailure, type MissingWorld, WorldError } from "./world-error.ts";

export interface FleetAnswers<Answer> {
  /** In the order of the worlds. */
  answers: { worldId: string; answer: Answer }[];
  missing: MissingWorld[];
}

export interface AskOptions {
  /** For all that `ask` does with one world. With `Infinity`, only each request's own timeout counts. */
  timeoutMs?: number;
}

const TIMEOUT_MS = 3000;

/** Asks every world at once. One that fails or is late is listed as missing, and holds up no other. */
export async function askWorlds<World extends FleetWorld, Answer>(
  worlds: readonly World[],
  ask: (world: World) => Promise<Answer>,
  { timeoutMs = TIMEOUT_MS }: AskOptions = {},
): Promise<FleetAnswers<Answer>> {
  const outcomes = await Promise.all(
    worlds.map(async (world) => {
      const { id: worldId, silence = new Silence() } = world;
      const late = () => new WorldError(worldId, "slow", `The world ${worldId} is not answering.`);
      try {
        const asked = ask(world);
        return { worldId, answer: await (timeoutMs === Infinity ? asked : silence.wait(asked, timeoutMs, late)) };
      } catch (error) {
        return explainFailure(worldId, error) ?? (await blameVersion(world, error));
      }
    }),
  );
  return {
    answers: outcomes.filter((outcome) => "answer" in outcome),
    missing: outcomes.filter((outcome): outcome is MissingWorld => "problem" in outcome),
  };
}

/** Another release's answer may lack what `ask` expects. With the same release, the error is a bug, and is thrown. */
async function blameVersion({ id: worldId, reader }: FleetWorld, error: unknown): Promise<MissingWorld> {
  const version = await reader.world.version().catch(() => VERSION);
  if (version === VERSION) throw error;
  const problem = `The answer of the world ${worldId} can't be used. It runs Sexton ${version}, and this is Sexton ${VERSION}.`;
  return { worldId, kind: "version", problem };
}
