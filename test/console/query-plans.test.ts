import { TOWN, WILDERNESS } from "@sexton/sim/testing";
import Database from "better-sqlite3";
import { afterAll, beforeAll, expect, test } from "vitest";
import { appRouter } from "../../apps/console/src/frame/root-router";
import { openTestConsole } from "../../apps/console/src/frame/testing";
import { joinWith, STAFF_TOKEN, TestWorker, unreachableRedis } from "../harness/index.ts";
import { grantUnit, openRequests, sampleQueries } from "./sample-queries.ts";

/** Every other table grows with time or with players. */
const BOUNDED_TABLES = [
  "world",
  "catalogs",
  "checkpoints",
  "ground_stacks",
  "nodes",
  "positions",
  "members",
  "secrets",
  "audit_end",
  "keys",
  "key_copies",
  "webhook_endpoints",
  "second_factor_roles",
  // A row is deleted when its call-back ends.
  "call_backs",
];
/** These hold only the rows of what is live now. */
const BOUNDED_INDEXES = [
  "players_live",
  "deaths_live",
  "deaths_locked",
  "gravestones_standing",
  "erasures_unapplied",
  "erasure_orders_pending",
];

let app: ReturnType<typeof openTestConsole>;
let call: Parameters<typeof openRequests>[0];
let samples: ReturnType<typeof sampleQueries>;

beforeAll(async () => {
  const fromMs = Date.now();
  const worker = await TestWorker.start({ redisUrl: await unreachableRedis() });
  await worker.ok(...joinWith("player-1", undefined, TOWN), ...joinWith("player-2", undefined, WILDERNESS));
  await worker.ok({ type: "item.drop", playerId: "player-1", itemId: "shark", quantity: 1 });
  await worker.ok(
    { type: "player.kill", playerId: "player-1" },
    { type: "player.kill", playerId: "player-2", killerId: "player-1" },
  );
  await worker.client.ticks(20);

  app = openTestConsole({
    SEXTON_DATA: worker.dataDir,
    SEXTON_WORKER_URL: worker.url,
    SEXTON_STAFF_TOKEN: STAFF_TOKEN,
  });
  const admin = await app.callerFor("admin");
  call = (_kind, path, input) => path.split(".").reduce((router, name) => router[name], admin)(input);
  const subjects = {
    playerId: "player-1",
    deathId: "death_1",
    gravestoneId: "gravestone_1",
    tileKey: "10_10",
    ...(await grantUnit(worker, call)),
    fromMs,
    toMs: Date.now(),
  };
  samples = sampleQueries({ ...subjects, ...(await openRequests(call, subjects)) });
});
afterAll(() => app.close());

/** The plan of each statement that `work` reads with. */
async function plansOf(work) {
  const prototype = Object.getPrototypeOf(new Database(":memory:").prepare("select 1"));
  const originals = { all: prototype.all, get: prototype.get, iterate: prototype.iterate };
  const plans = [];
  // Explained as it runs, since its connection may be closed afterwards.
  const explain = ({ database, source: sql }, parameters) => {
    const rows = (query, ...values) => originals.all.apply(database.prepare(query), values);
    const tables = rows("select name from sqlite_master where type = 'table' and sql not like 'create virtual%'");
    const indexes = rows("select name, sql from sqlite_master where type = 'index'");
    return {
      sql,
      tables: tables.map(({ name }) => name),
      indexes: new Map(indexes.map(({ name, sql }) => [name, sql])),
      steps: rows(`explain query plan ${sql}`, ...parameters).map(({ detail }) => detail),
    };
  };
  for (const [method, original] of Object.entries(originals)) {
    prototype[method] = function (...parameters) {
      plans.push(explain(this, parameters));
      return original.apply(this, parameters);
    };
  }
  await work().finally(() => Object.assign(prototype, originals));
  return plans;
}

/** The `where` of a query or of a partial index, without quotes and table names. */
function filterOf(sql = "") {
  const [, filter] = /\bwhere (.*?)(?: order by | limit |$)/is.exec(sql) ?? [];
  return filter?.replace(/"\w+"\.|"/g, "");
}

function growingScans({ sql, tables, indexes, steps }) {
  const stopsAtLimit = /\blimit\b/i.test(sql) && !steps.some((step) => step.includes("TEMP B-TREE"));
  return steps.filter((step) => {
    const [, table, index] = /^SCAN (\S+)(?: USING (?:COVERING )?INDEX (\S+))?/.exec(step) ?? [];
    const grows = tables.includes(table) && !BOUNDED_TABLES.includes(table) && !BOUNDED_INDEXES.includes(index);
    // A scan that returns every row it meets reads only one page.
    const readsOnePage = stopsAtLimit && filterOf(sql) === filterOf(indexes.get(index));
    return step.includes("AUTOMATIC") || (grows && !readsOnePage);
  });
}

test("every query of the console has a sample", () => {
  const queries = Object.entries(appRouter._def.procedures).filter(([, procedure]) => procedure._def.type === "query");
  expect(Object.keys(samples).sort()).toEqual(queries.map(([path]) => path).sort());
});

test("a scan of a growing table is noticed", async () => {
  const db = app.worldFile.read((world) => world.db);
  const [plan] = await plansOf(async () =>
    db.$client.prepare("select * from deaths where killed_by = ? limit 5").all("Goblin"),
  );
  expect(growingScans(plan)).toEqual(["SCAN deaths"]);
});

test("no query of the console scans a table that grows", async () => {
  for (const [path, inputs] of Object.entries(samples)) {
    for (const input of inputs) {
      const plans = await plansOf(() => call("query", path, input));
      const offending = plans
        .map((plan) => ({ scans: growingScans(plan), sql: plan.sql }))
        .filter(({ scans }) => scans.length > 0);
      expect.soft(offending, `${path} ${JSON.stringify(input)}`).toEqual([]);
    }
  }
});
