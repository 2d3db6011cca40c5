// The two decisions that are an admin's: calling a hop back, and choosing between copies.
import type { RefusalCode } from "@sexton/protocol";
import { askEvery, askOne, missingIn } from "./ask.ts";
import { judge, keep } from "./judge.ts";
import type { Author, CallBackOutcome, Character } from "./report.ts";
import { describe, keyOf, readCharacters } from "./standings.ts";
import { send, takeSteps } from "./steps.ts";
import type { FleetWorld } from "./world.ts";

export interface CallBackRequest extends Character {
  hop: number;
  fromWorld: string;
  /** The admin's word that the destination, which is not among the worlds, doesn't exist. */
  confirmNoSuchWorld?: boolean;
}

export interface TieRequest extends Character {
  /** The highest hop, as the admin saw it. */
  hop: number;
  keepWorld: string;
}

/** A mend, or a namesake who logs out, ends these. */
const PASSING_REFUSALS: RefusalCode[] = ["world_restored", "player_present"];

const problemsIn = (error: unknown) =>
  missingIn(error)
    .map(({ problem }) => problem)
    .join(" ");

/** The destination voids the hop for ever, and only then does the source take the character back. Safe to repeat. */
export async function callBack(
  worlds: readonly FleetWorld[],
  { playerId, home, hop, fromWorld, confirmNoSuchWorld }: CallBackRequest,
  author: Author,
): Promise<CallBackOutcome> {
  const isListed = (worldId: string) => worlds.some(({ id }) => id === worldId);
  const refusedBy = (worldId: string, { code, message }: { code: RefusalCode; message: string }): CallBackOutcome => ({
    outcome: PASSING_REFUSALS.includes(code) ? "waiting" : "refused",
    message: `The world ${worldId} says: ${message}.`,
  });
  if (!isListed(fromWorld)) return { outcome: "refused", message: `The worlds file has no world ${fromWorld}.` };
  const route = { playerId, home, hop };
  try {
    const transfer = await askOne(worlds, fromWorld, ({ reader }) => reader.hops.transfer(route));
    if (transfer?.fromWorld !== fromWorld) {
      return { outcome: "refused", message: `Hop ${hop} of ${describe(route)} didn't leave from ${fromWorld}.` };
    }
    const { toWorld } = transfer;
    if (isListed(toWorld)) {
      const voided = await send(worlds, toWorld, { type: "staff.voidHop", ...route, fromWorld, ...author });
      if (!voided.ok) return refusedBy(toWorld, voided);
    } else if (!confirmNoSuchWorld) {
      const message = `${toWorld} is not in the worlds file. If it does exist, the character may have arrived there.`;
      return { outcome: "unknown_world", toWorld, message };
    }
    const destination = isListed(toWorld) ? "voided" : "absent";
    const back = await send(worlds, fromWorld, { type: "staff.takeBackHop", ...route, destination, ...author });
    return back.ok ? { outcome: "called_back" } : refusedBy(fromWorld, back);
  } catch (error) {
    return { outcome: "waiting", message: problemsIn(error) };
  }
}

/** Makes `keepWorld`'s copy the character, and retires the others. It needs every world, as a mend does. */
export async function settleTie(
  worlds: readonly FleetWorld[],
  { playerId, home, hop, keepWorld }: TieRequest,
  author: Author,
): Promise<{ ok: true } | { ok: false; message: string }> {
  const refuse = (message: string) => ({ ok: false as const, message });
  const [character, worldIds] = [{ playerId, home }, worlds.map(({ id }) => id)];
  try {
    await askEvery(worlds, ({ worker }) => worker.status());
    const known = await readCharacters(worlds, [character]);
    const standings = known.get(keyOf(character))?.standings;
    if (!standings) return refuse(`No world knows ${describe(character)}.`);
    const verdict = judge(standings, worldIds);
    const choices = verdict.fault?.choices ?? [];
    if (verdict.hop !== hop) return refuse(`${describe(character)} is at hop ${verdict.hop} now, not ${hop}.`);
    if (choices.length === 0) return refuse(`There is nothing to choose for ${describe(character)}.`);
    if (!choices.includes(keepWorld)) return refuse(`Choose one of: ${choices.join(", ")}.`);
    const { refused } = await takeSteps(worlds, character, keep(standings, verdict, keepWorld, worldIds), author);
    return refused === undefined ? { ok: true } : refuse(refused);
  } catch (error) {
    return refuse(problemsIn(error));
  }
}
