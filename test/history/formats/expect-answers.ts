// Sets a stored world, as this release opens it, against what the release that stored it answered.
import { expect } from "vitest";
import { ask } from "./ask-console.ts";
import { RELEASED_BACKUPS, releasedAnswers, releasedConsoleAnswers, releasedEvents } from "./stored.ts";

/** Where the release's answer was wrong: the sharks of deaths whose minted copies it reclaimed. */
const CORRECTED_SHARKS = {
  reclaimed: [{ quantity: 10, fate: "taken", by: "looter-of-reclaimed" }],
  "partly-reclaimed": [
    { quantity: 3, fate: "restored" },
    { quantity: 4, fate: "taken", by: "looter-of-partly-reclaimed" },
    { quantity: 3, fate: "destroyed", cause: "reclaimed" },
  ],
  "restored-again": [
    { quantity: 4, fate: "taken", by: "looter-of-restored-again" },
    { quantity: 6, fate: "restored" },
  ],
  "reclaimed-live": [
    { quantity: 1, fate: "taken", by: "looter-of-reclaimed-live" },
    { quantity: 8, fate: "taken", by: "looter-of-reclaimed-live" },
    { quantity: 1, fate: "destroyed", cause: "reclaimed" },
  ],
};

export function expectedOf(name) {
  const expected = releasedAnswers(name);
  for (const [playerId, sharks] of Object.entries(name === "1-rich" ? CORRECTED_SHARKS : {})) {
    const death = expected.answers[`/v1/deaths/${expected.deaths[playerId]}`];
    death.fates = [...death.fates.filter(({ itemId }) => itemId !== "shark"), ...sharks];
  }
  return { madeBy: 1, ...expected, lastTick: expected.answers["/v1/snapshot"].tick };
}

const sharksLast = (fates) => fates.toSorted((a, b) => Number(isShark(a)) - Number(isShark(b)));
const isShark = ({ itemId = "shark" }) => itemId === "shark";
const comparable = (answer) => (answer.fates ? { ...answer, fates: sharksLast(answer.fates) } : answer);

/** Before the worker's first tick. */
export async function expectApiAnswers(worker, name) {
  const get = async (path) => (await worker.request("GET", path)).json();
  for (const [path, answer] of Object.entries(expectedOf(name).answers))
    expect(comparable(await get(path)), path).toMatchObject(comparable(answer));
  if (!RELEASED_BACKUPS.includes(name)) return;
  const events = releasedEvents(name);
  expect((await get(`/v1/events?after=0&limit=${events.length}`)).events).toEqual(events);
}

/**
 * Leaves out the health of the ticks, which depends on today's date, the fates that `CORRECTED_SHARKS` covers, and the
 * inventory, which the console shows slot by slot and the API's answers cover.
 */
function stillTrue(field, value) {
  if (["health", "inventory", "slotsUsed"].includes(field)) return undefined;
  // The release called restored what the world had delivered, and didn't say how a unit was restored.
  if (["fates", "lines"].includes(field) && value.some((each) => (each.fate ?? each) === "restored")) return undefined;
  if (field === "steps") return value.filter(({ action }) => action?.action !== "staff.compensate");
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const { deed, ...fields } = value;
  if (deed) return { activity: deed, ...fields };
  if (!value.deathId || !((value.playerId ?? value.player?.playerId) in CORRECTED_SHARKS)) return value;
  const { fates: _fates, lines: _lines, ...rest } = value;
  return rest;
}

export async function expectConsoleAnswers(admin, name) {
  for (const { path, input, answer } of JSON.parse(releasedConsoleAnswers(name), stillTrue))
    expect(await ask(admin, path, input), `${path} ${JSON.stringify(input)}`).toMatchObject(answer);
}
