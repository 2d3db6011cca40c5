// Whole actions of other people fit between the reader's answer and the write that rests on it.
import { expect, test } from "vitest";
import { sendNext } from "../../apps/console/src/approvals/background";
import { until } from "../harness/index.ts";
import { action, sharedRig, sharks } from "./rig.ts";

const rig = sharedRig();

const restoring = (deathId, count) => action({ deathId, items: sharks(count), maxMinted: [] });
const decision = ({ id }) => ({ id, reason: "Checked" });

/** Runs `second` from start to end while the `nth` facts that `first` reads are on their way. */
async function overtaken(first, second, nth = 1) {
  let read = 0;
  const overtaking = rig.delayAnswer((answer) => answer?.[0]?.payments !== undefined && ++read === nth, second);
  const [slow] = await Promise.allSettled([first()]);
  expect(read).toBe(nth);
  return { slow: slow.status === "fulfilled" ? slow.value : slow.reason, overtaking: await overtaking };
}

async function twoDeaths(count = 7) {
  const { playerId, deathId } = await rig.die(count);
  return [deathId, (await rig.die(count, { playerId })).deathId];
}

/** The form that starts an incident for one death of seven sharks. */
async function incidentOf(playerId) {
  const fromMs = (await rig.app.reader.world.status()).timeMs + 1;
  await until("a new millisecond", () => Date.now() > fromMs);
  const death = await rig.die(7, { playerId });
  const { window } = await rig.ada.incidents.preview({ fromMs, toMs: Number.MAX_SAFE_INTEGER, zones: [] });
  return { ...death, form: action({ ...window, seen: { deaths: 1, value: 5600 } }) };
}

test.each([1, 2])("a restore delivered during another's read %i counts towards its limit", async (nth) => {
  const [one, other] = await twoDeaths();
  const { slow, overtaking } = await overtaken(
    () => rig.sam.approvals.restore(restoring(one, 7)),
    () => rig.ada.approvals.restore(restoring(other, 7)),
    nth,
  );
  expect([overtaking.state, slow.state, rig.restored(one)]).toEqual(["delivered", "waiting", 0]);
});

test("a request approved during a restore's read counts towards its limit", async () => {
  const [one, other] = await twoDeaths(13);
  const waiting = await rig.sam.approvals.restore(restoring(other, 13));
  const { slow } = await overtaken(
    () => rig.sam.approvals.restore(restoring(one, 1)),
    () => rig.ada.approvals.approve(decision(waiting)),
    2,
  );
  expect(slow).toMatchObject({ state: "waiting", review: { allowance: { used: 13 * 800 } } });
});

test.each([1, 2, 3])("a second click that overtakes the first at its read %i delivers once", async (nth) => {
  const { deathId } = await rig.die(10);
  const form = restoring(deathId, 2);
  const click = () => rig.sam.approvals.restore(form);
  const { slow, overtaking } = await overtaken(click, click, nth);
  expect([slow.id, slow.state, rig.restored(deathId)]).toEqual([overtaking.id, "delivered", 2]);
});

test.each([
  ["approve", "approve", "already approved by Alan", 1],
  ["reject", "approve", "already approved by Alan", 1],
  ["approve", "reject", "already rejected by Alan", 0],
])("an attempt to %s that is overtaken by one to %s is refused", async (slower, faster, message, held) => {
  const playerId = await rig.join();
  const request = await rig.sam.approvals.compensate(action({ playerId, items: sharks(1) }));
  const { slow } = await overtaken(
    () => rig.ada.approvals[slower](decision(request)),
    () => rig.alan.approvals[faster](decision(request)),
  );
  await rig.sendAll();
  expect([slow.message, rig.held(playerId)]).toEqual([expect.stringContaining(message), held]);
});

test("a request that is approved while its page is read is not shown as waiting", async () => {
  const request = await rig.sam.approvals.compensate(action({ playerId: await rig.join(), items: sharks(1) }));
  const { slow } = await overtaken(
    () => rig.sam.approvals.request(request),
    () => rig.ada.approvals.approve(decision(request)),
  );
  expect(slow).toMatchObject({ state: "delivered", review: null });
});

test("an incident's batch is held by a restore that is delivered during its read", async () => {
  const earlier = await rig.die(7);
  const { form, deathId } = await incidentOf(earlier.playerId);
  const { id } = await rig.ada.incidents.start(form);
  await overtaken(
    () => sendNext(rig.app),
    () => rig.sam.approvals.restore(restoring(earlier.deathId, 7)),
  );
  expect([(await rig.sam.incidents.incident({ id })).tally.waiting.deaths, rig.restored(deathId)]).toEqual([1, 0]);
});

test.each([
  ["stopped", (id) => rig.alan.incidents.stop({ id, reason: "Wrong window" }), "withdrawn", 0],
  ["sent by another console", () => rig.sendAll(), "delivered", 7],
])("an incident's batch that is %s during its read is left alone", async (_name, overtake, state, restored) => {
  const { form, deathId } = await incidentOf();
  const { id } = await rig.ada.incidents.start(form);
  await overtaken(
    () => sendNext(rig.app),
    () => overtake(id),
  );
  expect([(await rig.sam.incidents.incident({ id })).tally[state].deaths, rig.restored(deathId)]).toEqual([
    1,
    restored,
  ]);
});

test("an incident whose form arrives again while its window is read starts once", async () => {
  const { form } = await incidentOf();
  const start = () => rig.ada.incidents.start(form);
  const overtaking = rig.delayAnswer((answer) => answer?.window !== undefined, start);
  expect((await start()).id).toBe((await overtaking).id);
});
