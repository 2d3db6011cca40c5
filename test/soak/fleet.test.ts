import { expect, test } from "vitest";
import { Tally } from "./auditor/tally.ts";
import { soakFleet } from "./fleet/soak.ts";

const MUST_HAPPEN = [
  "kills during a hop",
  "lost answers to hop commands",
  "hops compared slot for slot",
  "hops left halfway",
  "deliveries to an away player",
  "deaths",
  "trades",
  "call-backs cut short",
  "hops tried in the middle of call-backs",
  "hops tried in the middle of mends",
  "restores of two worlds at once",
  "spent transfers sent again",
  "spent parcels sent again",
  "ok staff.receiveParcel",
  "ok staff.takeBackHop",
  "ok staff.retireCopy",
  "ok staff.finishHop",
  "ok staff.liftFence",
];

test("players hop between three worlds through kills, lost answers and restores, and each ends in one", async () => {
  const seen = new Tally();
  const yetToHappen = () => MUST_HAPPEN.filter((trouble) => seen.get(trouble) === 0);
  // The order of events is the machine's, so one short fleet may miss some.
  for (let seed = 1; seed <= 5 && yetToHappen().length > 0; seed++)
    await soakFleet(seed, seen, { killRounds: 1, restoreRounds: 2 });
  expect(yetToHappen()).toEqual([]);
}, 900_000);
