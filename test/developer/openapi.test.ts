import { COMMAND_TYPES, eventSchema } from "@sexton/protocol";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { cleanUp, GAME_TOKEN, STAFF, TestWorker } from "../harness/index.ts";

let worker: TestWorker;
let document = {};
const called = new Set();

beforeAll(async () => {
  worker = await TestWorker.start();
  document = await (await worker.request("GET", "/openapi.json", undefined, null)).json();
});
afterAll(cleanUp);

/** A validator made from the served document alone. */
function validator(schema) {
  const whole = JSON.stringify({ ...schema, $defs: document.components.schemas });
  return z.fromJSONSchema(JSON.parse(whole.replaceAll("#/components/schemas/", "#/$defs/")));
}

/** Calls the worker, and checks that the document describes the status and the body that came back. */
async function call(status, method, url, body, token) {
  const [path] = url.split("?");
  const template = Object.keys(document.paths).find((each) =>
    new RegExp(`^${each.replace(/{\w+}/, "[^/]+")}$`).test(path),
  );
  const operation = document.paths[template][method.toLowerCase()];
  const response = await worker.request(method, url, body, token);
  expect(response.status, url).toBe(status);
  expect(operation.responses, url).toHaveProperty(`${status}`);
  called.add(template);

  const schema = operation.responses[status].content?.["application/json"]?.schema;
  if (!schema) return response.text();
  const answer = await response.json();
  expect(validator(schema).safeParse(answer).error, url).toBeUndefined();
  if (status === 200 && body) validator(operation.requestBody.content["application/json"].schema).parse(body);
  return answer;
}

test("the document has every command and event, and each of its references resolves", () => {
  const { schemas } = document.components;
  expect(document.openapi).toBe("3.1.0");
  expect(Object.keys(schemas.Command.discriminator.mapping)).toEqual(COMMAND_TYPES);
  expect(schemas.Event.oneOf).toHaveLength(eventSchema.options.length);
  const named = [...JSON.stringify(document).matchAll(/"\$ref":"(.*?)"/g)].map(([, reference]) => reference);
  expect(named.filter((reference) => !(reference.replace("#/components/schemas/", "") in schemas))).toEqual([]);
});

test.each([
  { type: "player.join", playerId: "a", colour: "red" },
  { type: "player.join", playerId: "" },
  { type: "item.grant", playerId: "a", itemId: "coins", quantity: 2 ** 31 },
  { type: "staff.forceRespawn", playerId: "a" },
])("the document and the worker both refuse %j", async (command) => {
  expect(validator({ $ref: "#/components/schemas/Command" }).safeParse(command).success).toBe(false);
  expect((await worker.batch([command])).results).toMatchObject([{ code: "invalid_command" }]);
});

test("every route answers as the document says", async () => {
  const playerId = "ann";
  const commands = [
    { type: "player.join", playerId },
    { type: "item.grant", playerId, itemId: "shark", quantity: 9 },
    { type: "item.drop", playerId, itemId: "shark", quantity: 1 },
    { type: "player.kill", playerId },
    { type: "staff.forceRespawn", playerId, ...STAFF },
    { type: "item.grant", playerId, itemId: "dragon_scimitar", quantity: 1 },
    { type: "item.equip", playerId, itemId: "dragon_scimitar" },
    { type: "player.leave", playerId: "nobody" },
  ];
  const { results } = await call(200, "POST", "/v1/commands", { commands });
  const { resources } = await call(200, "GET", "/v1/snapshot");
  const reads = [
    "/v1/players/ann",
    `/v1/deaths/${results[3].deathId}`,
    `/v1/resources/${encodeURIComponent(resources[0].nodeId)}`,
    "/v1/piles/0_0?viewer=ann",
    "/v1/piles/9_9",
    "/v1/piles/9_9@attic",
    "/v1/events?after=0",
    "/v1/audit",
    "/v1/status",
  ];
  for (const url of reads) await call(200, "GET", url);
  for (const url of ["/healthz", "/readyz", "/metrics", "/openapi.json"]) await call(200, "GET", url, undefined, null);
  await call(200, "POST", "/v1/manifests/reload", STAFF);
  const key = { hash: "0".repeat(64), name: "map", scopes: ["watch"], expiresAtMs: null };
  for (const verb of ["add", "confirm", "revoke"]) await call(200, "POST", `/v1/keys/${verb}`, { key, ...STAFF });
  await call(200, "GET", "/v1/keys");
  await call(200, "POST", "/v1/ticks", { count: 1 });
  await call(200, "POST", "/v1/faults", { fault: "slow_tick", ms: 1 });
  await call(404, "POST", "/v1/batches/never-sent/answer");
  expect([...called].sort()).toEqual(Object.keys(document.paths).sort());

  await call(400, "POST", "/v1/commands", "not JSON");
  await call(400, "GET", "/v1/piles/here");
  await call(401, "GET", "/v1/snapshot", undefined, null);
  await call(403, "GET", "/v1/audit", undefined, GAME_TOKEN);
  await call(404, "GET", "/v1/deaths/none");
  await call(413, "POST", "/v1/commands", { commands: Array(5001).fill({}) });
});
