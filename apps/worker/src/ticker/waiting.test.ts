import { MAX_WORK } from "@sexton/protocol";
import { expect, test } from "vitest";
import { Waiting } from "./waiting.ts";

/** Requests are numbered from 0, and all arrive at time 0. A tick of the real clock takes 10 commands. */
function waitingWith(...requests) {
  const waiting = new Waiting(10);
  for (const [requestId, { commands = 1, ...request }] of requests.entries()) {
    const defaults = { kind: "commands", work: 1, caller: "game", endTick: false };
    waiting.add({ ...defaults, inputs: Array(commands), requestId, ...request }, 0);
  }
  return waiting;
}
const ids = (requests) => requests.map(({ requestId }) => requestId);

test("each endTick takes all that came before it, however many commands, and nothing after", () => {
  const waiting = waitingWith(
    { commands: 8 },
    { commands: 8, caller: "staff" },
    { endTick: true },
    { endTick: true },
    {},
  );
  expect([0, 0, 60_000].map((now) => ids(waiting.takeDue(now)))).toEqual([[0, 1, 2], [3], []]);
});

test("more work than a tick may do runs in ticks that follow at once, in order", () => {
  const waiting = waitingWith({ work: MAX_WORK }, { work: MAX_WORK }, { work: MAX_WORK, endTick: true });
  expect([0, 0].map((now) => ids(waiting.takeDue(now)))).toEqual([[0], [1, 2]]);
});

test("after a second, staff get an ordinary tick that leaves the game's requests waiting", () => {
  const staff = { caller: "staff", commands: 6 };
  const waiting = waitingWith({}, staff, { kind: "reload" }, {}, staff);
  expect([999, 1000, 1000, 1000].map((now) => ids(waiting.takeDue(now)))).toEqual([[], [1, 2], [4], []]);
  waiting.endTickEarly();
  expect(ids(waiting.takeDue(1000))).toEqual([0, 3]);
});

test("no tick is ended early while the game's own endTick waits", () => {
  const waiting = waitingWith({ endTick: true }, {});
  waiting.endTickEarly();
  expect([0, 0].map((now) => ids(waiting.takeDue(now)))).toEqual([[0], []]);
});
