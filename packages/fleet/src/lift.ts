// A restored world's way back into the fleet.
import { askOne } from "./ask.ts";
import { allRows, mapInBatches } from "./batches.ts";
import { judge, lessonFor } from "./judge.ts";
import { describe } from "./standings.ts";
import { type Mend, send, takeSteps } from "./steps.ts";
import { type Fence, requireSameFences, type Survey } from "./survey.ts";
import { findForgottenDepartures } from "./undone.ts";

const LESSONS_AT_ONCE = 1000;
const DELIVERIES_AT_ONCE = 20;

/** Lifts the fence only once the world can neither use a number again nor send anything twice. */
export async function liftFence(mend: Mend, fence: Fence, survey: Survey): Promise<void> {
  const { worlds, author, done, left, lifted } = mend;
  const { worldId, restoreId } = fence;
  const stays = (why: string) => void left.push(`${worldId} still refuses hops, because ${why}.`);
  const worldIds = worlds.map(({ id }) => id);
  const obstacle = findObstacle(worldId, survey, worldIds);
  if (obstacle) return stays(obstacle);

  const lessons = [...survey.characters.values()].flatMap((character) => {
    const step = lessonFor(fence, character.standings, judge(character.standings, worldIds));
    return step ? { character, step } : [];
  });
  const refusals = await mapInBatches(lessons, LESSONS_AT_ONCE, async ({ character, step }) => {
    return (await takeSteps(worlds, character, [step], author)).refused;
  });
  const learned = refusals.filter((refusal) => refusal === undefined).length;
  const characters = `${learned.toLocaleString("en")} ${learned === 1 ? "character" : "characters"}`;
  if (learned > 0) done.push(`${worldId} learned the highest hop of ${characters}.`);
  if (learned < lessons.length) {
    left.push(...refusals.filter((refusal) => refusal !== undefined));
    return stays("it has not learned every hop. Mend again");
  }

  await requireSameFences(worlds, survey.fences);
  const result = await send(worlds, worldId, { type: "staff.liftFence", restoreId, ...author });
  if (!result.ok) return stays(`it answered: ${result.message}`);
  lifted.push(worldId);
  done.push(`${worldId} takes hops again.`);
}

function findObstacle(worldId: string, { faulty, parcels }: Survey, worldIds: readonly string[]): string | undefined {
  for (const character of faulty) {
    const { standings, verdict, fault } = character;
    const unlisted = verdict.destinations.find((destination) => !worldIds.includes(destination));
    if (unlisted !== undefined) {
      return `${describe(character)} left for ${unlisted}, which is not in the worlds file and may know of later hops`;
    }
    const livesHere = standings.some((standing) => standing.worldId === worldId && standing.status === "here");
    // A kept transfer that waits for a namesake to log out is in nobody's way.
    const isAwaited = verdict.destinations.includes(worldId) && verdict.source === undefined;
    const mayBeChosen = fault.kind === "tie" && fault.choices.includes(worldId);
    if (livesHere || isAwaited || mayBeChosen) return `${describe(character)} is not settled`;
  }
  const forgotten = parcels.find(
    ({ kind, fromWorld, toWorld }) =>
      kind !== "not_arrived" && worldId === (kind === "forgotten_by_source" ? fromWorld : toWorld),
  );
  return forgotten && `it doesn't know parcel ${forgotten.parcelId}`;
}

/** What waits for an away player may have been collected on a visit that the world has forgotten. */
export async function warnOfDeliveries({ worlds, left }: Mend, { worldId }: Fence, survey: Survey): Promise<void> {
  const waiting = await askOne(worlds, worldId, ({ reader }) => allRows((cursor) => reader.hops.waiting({ cursor })));
  await mapInBatches(waiting, DELIVERIES_AT_ONCE, async (row) => {
    const [visit] = await findForgottenDepartures(worlds, survey, { ...row, worldId }, { above: row.hop });
    if (!visit) return;
    const items = row.items.map(({ itemId, quantity }) => `${quantity} ${itemId}`).join(", ");
    left.push(
      `${describe(row)} may get ${items} twice: it waits in ${worldId}, which they left again at hop ${visit.hop}.`,
    );
  });
}
