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

/** Ends work that can't go on without every world that it asked. */
export class WorldsMissing extends Error {
  readonly missing: MissingWorld[];

  constructor(missing: MissingWorld[]) {
    super(missing.map(({ problem }) => problem).join(" "));
    this.missing = missing;
  }
}

/** For long work that needs every answer. Throws `WorldsMissing`. */
export async function askEvery<Answer>(
  worlds: readonly FleetWorld[],
  ask: (world: FleetWorld) => Promise<Answer>,
): Promise<FleetAnswers<Answer>["answers"]> {
  const { answers, missing } = await askWorlds(worlds, ask, { timeoutMs: Infinity });
  if (missing.length > 0) throw new WorldsMissing(missing);
  return answers;
}

/** As `askEvery`, of one world. */
export async function askOne<Answer>(
  worlds: readonly FleetWorld[],
  worldId: string,
  ask: (world: FleetWorld) => Promise<Answer>,
): Promise<Answer> {
  const named = worlds.filter(({ id }) => id === worldId);
  const [only] = await askEvery(named, ask);
  if (!only) throw new Error(`The fleet has no world ${worldId}`);
  return only.answer;
}

/** For `catch`: the worlds that were missing. Any other error is thrown on. */
export function missingIn(error: unknown): MissingWorld[] {
  if (error instanceof WorldsMissing) return error.missing;
  throw error;
}

/** Another release's answer may lack what `ask` expects. With the same release, the error is a bug, and is thrown. */
async function blameVersion({ id: worldId, reader }: FleetWorld, error: unknown): Promise<MissingWorld> {
  const version = await reader.world.version().catch(() => VERSION);
  if (version === VERSION) throw error;
  const problem = `The answer of the world ${worldId} can't be used. It runs Sexton ${version}, and this is Sexton ${VERSION}.`;
  return { worldId, kind: "version", problem };
}
