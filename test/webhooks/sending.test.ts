import { once } from "node:events";
import { adoptRestoredStaff, writeTogether } from "@sexton/staff";
import {
  addEndpoint,
  changeEndpoint,
  listEndpoints,
  pageDeliveries,
  pruneWebhooks,
  queueTest,
  queueWebhook,
  readEndpoint,
  removeEndpoint,
  retryDelivery,
  rotateSecret,
  setPaused,
} from "@sexton/staff/webhooks";
import { Webhook } from "standardwebhooks";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import { openTestConsole } from "../../apps/console/src/frame/testing";
import { deliverWebhooks } from "../../apps/console/src/webhooks/background";
import { post, readRetryAfter, refusalOf } from "../../apps/console/src/webhooks/post";
import { sendDue } from "../../apps/console/src/webhooks/sending";
import { until } from "../harness/index.ts";
import { Receiver } from "../tools/receiver.ts";

const app = openTestConsole({ SEXTON_PUBLIC_URL: "https://console.example" });
const db = app.staffDb;
const by = { actor: "Ada" };
const DAY_S = 86_400;

afterEach(() => {
  vi.useRealTimers();
  for (const { id } of listEndpoints(db)) removeEndpoint(db, id, by);
});
afterAll(() => app.close());

async function listen(status = 204, headers = {}) {
  const receiver = await new Receiver().start();
  onTestFinished(() => receiver.stop());
  receiver.answer = (response) => response.writeHead(status, headers).end();
  const settings = { name: receiver.url, format: "standard", url: receiver.url, events: ["audit.head"], worlds: null };
  const { id, secret } = addEndpoint(db, settings, by);
  return Object.assign(receiver, {
    id,
    secret,
    send: () => sendDue(app, id),
    log: () => pageDeliveries(db, [id]).rows,
  });
}

const data = { chain: "staff", head: "the head", row: 3, hash: "abc" };
const happen = () => queueWebhook(db, { type: "audit.head", worldId: null, data });
/** Stops the clock too. */
const pass = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);
const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);

test("an event is not stored if its cause is rolled back", async () => {
  const hook = await listen();
  expect(() => writeTogether(db, () => happen() && expect.unreachable("The disk is full"))).toThrow("full");
  expect(hook.log()).toEqual([]);
});

test("retries slow down, keep their id, are signed afresh, and end after three days", async () => {
  const hook = await listen(500);
  pass(0);
  happen();
  await hook.send();
  for (const seconds of [5, 15, 60, 300, 900, 1800, 3600, 3600]) {
    pass(seconds - 1);
    expect(await hook.send()).toBe(false);
    pass(1);
    expect(await hook.send()).toBe(true);
    expect(verify(hook.secret, hook.received.at(-1))).toMatchObject({
      type: "audit.head",
      data: { ...data, worldId: null, url: "https://console.example/audit" },
    });
  }
  pass(3 * DAY_S);
  await hook.send();
  expect(hook.log()).toMatchObject([{ state: "failed", attempts: 10, outcome: "500 Internal Server Error" }]);

  hook.answer = (response) => response.end();
  retryDelivery(db, hook.log()[0].id, by);
  await hook.send();
  expect(hook.log()).toMatchObject([{ state: "delivered", outcome: "200 OK" }]);
  expect(new Set(hook.received.map(({ headers, body }) => headers["webhook-id"] + body)).size).toBe(1);
});

test("Retry-After holds back all of an endpoint's messages, until it gets another address", async () => {
  const [hook, other] = [await listen(429, { "retry-after": "120" }), await listen()];
  pass(0);
  happen();
  happen();
  await hook.send();
  pass(119);
  expect(await hook.send()).toBe(false);
  pass(1);
  expect(await hook.send()).toBe(true);
  changeEndpoint(db, hook.id, { name: "Moved", url: other.url, events: ["audit.head"], worlds: null }, by);
  while (await hook.send());
  expect(other.received).toHaveLength(2);
});

test("Retry-After is seconds or a date, and anything else is ignored", () => {
  const headers = ["2", "0.25", "Thu, 01 Jan 1970 00:01:00 GMT", "soon", "", undefined];
  expect(headers.map((header) => readRetryAfter(header, 0))).toEqual([2000, 250, 60_000, ...Array(3).fill(undefined)]);
});

test("a name that resolves to a forbidden address, among others or alone, is refused", () => {
  expect(refusalOf([{ address: "10.0.0.7" }, { address: "169.254.169.254" }])).toBeInstanceOf(Error);
  expect(refusalOf("fe80::1")).toBeInstanceOf(Error);
  expect(refusalOf([{ address: "10.0.0.7" }, { address: "::1" }])).toBeNull();
});

test("a redirect is a failure, and is not followed", async () => {
  const target = await listen();
  const hook = await listen(307, { location: target.url });
  queueTest(db, hook.id, by);
  await hook.send();
  expect(hook.log()).toMatchObject([{ state: "failed", outcome: expect.stringContaining("aren't followed") }]);
  expect(target.received).toEqual([]);
});

test("an attempt outlasts neither a silent receiver nor an endless answer", async () => {
  const hook = await listen();
  hook.answer = () => {};
  expect(await post(hook.url, {}, "{}", 100)).toEqual({ outcome: "No answer in time" });
  const hungUp = new Promise((resolve) => {
    hook.answer = (response) => response.write("x".repeat(1000), () => resolve(once(response, "close")));
  });
  expect(await post(hook.url.replace("127.0.0.1", "localhost"), {}, "{}")).toMatchObject({ status: 200 });
  await hungUp;
});

test("an endpoint that never answers holds up no other", async () => {
  const [silent, hook] = [await listen(), await listen()];
  silent.answer = () => {};
  for (let count = 0; count < 3; count++) happen();
  const stop = new AbortController();
  void deliverWebhooks(app, stop.signal);
  await until("the others", () => silent.received.length > 0 && hook.log().every(({ state }) => state === "delivered"));
  stop.abort();
  expect(silent.log().map(({ attempts, outcome }) => [attempts, outcome])).toEqual([0, 0, 1].map((n) => [n, null]));
});

test("an old secret signs beside the new one for a day", async () => {
  const hook = await listen();
  const secret = rotateSecret(db, hook.id, by);
  happen();
  await hook.send();
  expect(verify(hook.secret, hook.received[0])).toEqual(verify(secret, hook.received[0]));
  pass(DAY_S);
  happen();
  await hook.send();
  expect(verify(secret, hook.received[1]).type).toBe("audit.head");
  expect(() => verify(hook.secret, hook.received[1])).toThrow("No matching signature");
});

test("410 pauses an endpoint, which keeps its events and takes only tests until it is resumed", async () => {
  const hook = await listen(410);
  happen();
  await hook.send();
  expect(readEndpoint(db, hook.id).paused).toBe("gone");
  hook.answer = (response) => response.end();
  happen();
  queueTest(db, hook.id, by);
  while (await hook.send());
  expect(hook.log().map(({ state }) => state)).toEqual(["delivered", "pending", "pending"]);
  setPaused(db, hook.id, null, by);
  while (await hook.send());
  expect(hook.log().map(({ state }) => state)).toEqual(["delivered", "delivered", "delivered"]);
});

test("a restored staff file sends nothing unasked, and what waits in it is given up and then pruned", async () => {
  const hook = await listen();
  happen();
  adoptRestoredStaff(db.$client.name);
  expect(await hook.send()).toBe(false);
  const statesAfter = (days) => {
    pass(days * DAY_S);
    pruneWebhooks(db);
    return hook.log().map(({ state }) => state);
  };
  expect([statesAfter(2), statesAfter(2), statesAfter(11)]).toEqual([["pending"], ["failed"], []]);
});
