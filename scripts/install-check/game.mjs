// Stands in for a game that depends on Sexton. The install check copies it into a new project, and there type-checks
// and runs it.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "sexton/client";
import { parseManifests, Sandbox } from "sexton/sim";

const [url = "", token = ""] = process.argv.slice(2);

const client = createClient({ url, token });
await client.send({ type: "player.join", playerId: "installed" });
const death = await client.send({ type: "player.kill", playerId: "installed" });
assert(death.ok);
assert.equal((await client.death(death.deathId))?.playerId, "installed");

const items = JSON.stringify([{ id: "coins", name: "Coins", stackable: true }]);
const manifests = parseManifests([{ path: "items.json", bytes: Buffer.from(items) }]);
assert(manifests.ok);
const sandbox = new Sandbox(manifests.catalog);
assert(sandbox.send({ type: "player.join", playerId: "sandboxed" }).ok);

// If the types had decayed to `any`, these two lines would stop being errors, and that would fail the check.
// @ts-expect-error
assert(!sandbox.send({ type: "player.join" }).ok);
// @ts-expect-error
assert.equal(death.noSuchField, undefined);

// The queue's thread and its embedded store are the parts most easily left out of a package.
while (!/^sexton_retry_queue_up\S* 1$/m.test(await (await fetch(`${url}/metrics`)).text())) await sleep(500);
