import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { Bucket } from "./bucket.ts";
import { litestreamEnvironment, replicaUrl } from "./flags.ts";
import { checkLitestream } from "./litestream.ts";
import { changePointer, newLife, readPointer, requireConditionalPuts } from "./pointer.ts";
import { needlessLives } from "./prune.ts";

const HOUR_MS = 3_600_000;

/** For answers that the real server of test/replicas never gives. */
async function bucketAnswering(answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  return new Bucket({ bucket: "b", path: "p", region: "r", endpoint }, { accessKeyId: "k", secretAccessKey: "s" });
}

test.for(["s3://bucket/worlds/north", " S3://bucket/worlds/north/\r\n", "s3://bucket//worlds/north"])(
  "%j names the same replica",
  (text) => expect(replicaUrl(text)).toEqual({ bucket: "bucket", path: "worlds/north" }),
);

test.for(["s3://bucket", "bucket/north", "http://127.0.0.1/b/north", "s3://b/../north", "s3://b/north?region=x"])(
  "%j is refused as a replica's address",
  (text) => expect(() => replicaUrl(text)).toThrow("s3://bucket/worlds/north"),
);

test("Litestream gets the keys, and no setting that could lead it elsewhere", () => {
  const others = { AWS_CA_BUNDLE: "x", AWS_PROFILE: "x", LITESTREAM_ACCESS_KEY_ID: "x", SEXTON_STAFF_TOKEN: "x" };
  expect(litestreamEnvironment({ ...others, PATH: "/bin", AWS_ACCESS_KEY_ID: "key\n" })).toEqual({
    PATH: "/bin",
    AWS_ACCESS_KEY_ID: "key",
    AWS_EC2_METADATA_DISABLED: "true",
  });
});

test("a missing Litestream is named", async () => {
  await expect(checkLitestream("/no/such/litestream")).rejects.toThrow("there is no such program");
});

test("a store that ignores conditions is refused", async () => {
  const bucket = await bucketAnswering((_request, response) => response.end());
  await expect(requireConditionalPuts(bucket)).rejects.toThrow("ignores conditional PUTs");
});

test.for([
  [404, "<h1>Not found</h1>", "HTTP 404"],
  [200, "<h1>Welcome</h1>", "is damaged"],
  [301, "<Error><Code>PermanentRedirect</Code></Error>", "PermanentRedirect"],
])("an answer of %i %s doesn't pass for there being no replica", async ([status, body, problem]) => {
  const bucket = await bucketAnswering((_request, response) => response.writeHead(status).end(body));
  await expect(readPointer(bucket)).rejects.toThrow(problem);
});

test("a change to the pointer that loses a race is worked out again from the winner's", async () => {
  const versions = ["first", "winner"].map((host) => ({ format: 1, world: null, lives: [{ ...newLife(true), host }] }));
  let version = 0;
  const bucket = await bucketAnswering(({ method, headers }, response) => {
    if (method === "GET") response.writeHead(200, { etag: `"${version}"` }).end(JSON.stringify(versions[version]));
    else response.writeHead(headers["if-match"] === '"1"' ? 200 : 412).end();
    version = 1;
  });
  const seen = [];
  await changePointer(bucket, (pointer) => seen.push(pointer.lives[0].host) && pointer);
  expect(seen).toEqual(["first", "winner"]);
});

/** Each life as the hours since its copy began, or null for one that has none. Gives those that go. */
function pruned(ages) {
  const copyOf = (hours) => (hours === null ? undefined : { fromMs: -hours * HOUR_MS, toMs: 0 });
  const lives = ages.map((hours, id) => ({ id, copy: copyOf(hours) }));
  return needlessLives({ lives }, 72, 0).map((id) => ages[id]);
}

test("pruning keeps every time within --keep-hours, and the last copy however old", () => {
  expect(pruned([1, null, 50, 100, 200])).toEqual([null, 200]);
  expect(pruned([null, 5000, 6000])).toEqual([6000]);
  expect(pruned([73, 80])).toEqual([80]);
});

test("a run of restarts neither fills the bucket nor pushes out the oldest copy", () => {
  expect(pruned([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 60])).toEqual([10, 11]);
});
