// Puts each character in exactly one world, and then lets restored worlds take hops again. Every command names the
// hop that it expects, so a mend can race with the game or with another mend, and can be cut short anywhere.
import { missingIn } from "./ask.ts";
import { mapInBatches } from "./batches.ts";
import { carryParcels } from "./carry.ts";
import { type CheckOptions, findSilentWorkers, listUndone, SETTLE_MS, toReport, unjudged } from "./check.ts";
import { liftFence, warnOfDeliveries } from "./lift.ts";
import { matchParcel, PARCELS_AT_ONCE } from "./parcels.ts";
import type { Author, FleetReport, MendReport, ParcelFinding } from "./report.ts";
import { describe } from "./standings.ts";
import { type Mend, takeSteps } from "./steps.ts";
import { type Faulty, type Survey, surveyFleet } from "./survey.ts";
import type { FleetWorld } from "./world.ts";

/** Few enough that a tick which moves all their banks stays short. */
const CHARACTERS_AT_ONCE = 50;

/** `worlds` is the whole fleet. It stops as soon as one of them can't be reached. */
export async function mendFleet(
  worlds: readonly FleetWorld[],
  author: Author,
  options: CheckOptions = {},
): Promise<MendReport> {
  const { settleMs = SETTLE_MS } = options;
  const mend: Mend = { worlds, author, done: [], left: [], lifted: [] };
  const { done, left, lifted } = mend;
  const stopped = (before: FleetReport, after: FleetReport): MendReport => {
    left.push(`Nothing ${done.length > 0 ? "more " : ""}is mended while a world can't be reached.`);
    return { before, done, left, lifted, after };
  };
  const silentWorkers = await findSilentWorkers(worlds);
  let before: FleetReport | undefined;
  try {
    const found = await surveyFleet(worlds, settleMs);
    before = toReport(found, silentWorkers);
    if (silentWorkers.length > 0) return stopped(before, before);

    for (const fence of found.fences) await warnOfDeliveries(mend, fence, found);
    let mended = await mendAndSurvey(mend, found, settleMs);
    for (const fence of mended.fences) await liftFence(mend, fence, mended);
    // Hops that set out for a restored world in the meantime were refused there.
    if (lifted.length > 0) mended = await mendAndSurvey(mend, mended, settleMs);
    const { carried, missing } = await carryParcels(worlds, author);
    if (carried > 0) done.push(`Carried ${carried} ${carried === 1 ? "parcel" : "parcels"} on.`);

    const fences = mended.fences.filter(({ worldId }) => !lifted.includes(worldId));
    const after = { ...toReport({ ...mended, fences }, missing), ...(await listUndone(worlds, mended, options)) };
    return { before, done, left: [...new Set(left)], lifted, after };
  } catch (error) {
    const after = unjudged(missingIn(error), silentWorkers);
    return stopped(before ?? after, after);
  }
}

async function mendAndSurvey(mend: Mend, survey: Survey, settleMs: number): Promise<Survey> {
  await mendFindings(mend, survey);
  const hadWork = survey.parcels.length > 0 || survey.faulty.some(({ fault }) => fault.steps.length > 0);
  return hadWork ? surveyFleet(mend.worlds, settleMs) : survey;
}

async function mendFindings(mend: Mend, { faulty, parcels }: Survey): Promise<void> {
  const forgottenBySource = (parcel: ParcelFinding) => parcel.kind === "forgotten_by_source";
  // An arrival takes over a namesake's items, so every stale copy goes before anyone arrives.
  const retirements = ({ fault: { steps } }: Faulty) => {
    const firstOther = steps.findIndex((step) => step.do !== "retire");
    return firstOther < 0 ? steps.length : firstOther;
  };
  const unsettled = new Set<string>();
  await mapInBatches(faulty, CHARACTERS_AT_ONCE, async (character) => {
    const ok = await run(mend, character, character.fault.steps.slice(0, retirements(character)));
    if (!ok || character.fault.choices.length > 0) unsettled.add(character.playerId);
    if (!character.fault.mendable) mend.left.push(`${describe(character)} is left to an admin.`);
  });
  // While its player is still away, a source can give up what it has already sent.
  await matchParcels(mend, parcels.filter(forgottenBySource));
  await mapInBatches(faulty, CHARACTERS_AT_ONCE, async (character) => {
    const rest = character.fault.steps.slice(retirements(character));
    if (!unsettled.has(character.playerId)) await run(mend, character, rest);
    else if (rest.length > 0) mend.left.push(`${describe(character)} waits until every copy with that id is settled.`);
  });
  await matchParcels(
    mend,
    parcels.filter((parcel) => !forgottenBySource(parcel)),
  );
}

async function run({ worlds, author, done, left }: Mend, character: Faulty, steps: Faulty["fault"]["steps"]) {
  const taken = await takeSteps(worlds, character, steps, author);
  done.push(...taken.done);
  if (taken.refused) left.push(taken.refused);
  return taken.refused === undefined;
}

async function matchParcels({ worlds, author, done, left }: Mend, parcels: readonly ParcelFinding[]): Promise<void> {
  await mapInBatches(parcels, PARCELS_AT_ONCE, async (parcel) => {
    const { kind, parcelId, playerId, fromWorld, toWorld } = parcel;
    const which = `parcel ${parcelId} for ${JSON.stringify(playerId)}`;
    const result = await matchParcel(worlds, parcel, author);
    if (!result.ok) left.push(`The ${which} was refused: ${result.message}.`);
    else if (kind === "not_arrived") done.push(`${toWorld} received ${which}.`);
    else if (kind === "forgotten_by_source") done.push(`${fromWorld} learned that it had sent ${which}.`);
    else done.push(`${toWorld} noted ${which} and gave nothing, since the player has left there and may have it.`);
  });
}
