import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { GATE_HEADERS, readSettings } from "@sexton/console/settings";
import { expect, onTestFinished, test } from "vitest";
import { createGate } from "./gate.ts";

const REQUIRED = { SEXTON_DATA: "unused", SEXTON_WORKER_URL: "http://127.0.0.1:0", SEXTON_STAFF_TOKEN: "unused" };

/** A server behind the gate, which answers with the address that it was told. */
async function gated(env = {}) {
  const admit = createGate(readSettings({ ...REQUIRED, ...env }));
  const server = createServer(
    (request, response) => admit(request, response) && response.end(request.headers[GATE_HEADERS.address]),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign((init) => fetch(url, init), { url });
}

test.each([
  ["", "192.0.2.1", "127.0.0.1"],
  ["127.0.0.1", "192.0.2.1, 192.0.2.2", "192.0.2.2"],
  ["127.0.0.0/8, 198.51.100.0/24", "192.0.2.1, 192.0.2.2, 198.51.100.7", "192.0.2.2"],
  ["127.0.0.1", "nonsense", "127.0.0.1"],
])("trusting %j, a request forwarded for %j is from %s", async (SEXTON_TRUSTED_PROXIES, forwarded, address) => {
  const request = await gated({ SEXTON_TRUSTED_PROXIES });
  expect(await (await request({ headers: { "x-forwarded-for": forwarded } })).text()).toBe(address);
});

test.each([
  [{ origin: "https://console.example.com" }, 200],
  [{ "sec-fetch-site": "same-origin" }, 200],
  [{ "sec-fetch-site": "same-site" }, 403],
  [{ origin: "http://console.example.com" }, 403],
  [{ origin: "null" }, 403],
])("behind a TLS proxy, a write with %j gets %i", async (headers, status) => {
  const request = await gated({ SEXTON_PUBLIC_URL: "https://console.example.com/" });
  const response = await request({ method: "POST", headers });
  expect(response.status).toBe(status);
  expect(response.headers.get("strict-transport-security")).toContain("max-age");
});

test.each([
  ["/api/v1/worlds/north/restores", 200],
  ["/api/trpc/session.signOut", 403],
  ["/api/v1/../trpc/session.signOut", 403],
  ["/api/v1/%2e%2e/trpc/session.signOut", 403],
])("another site's write to %s gets %i", async (path, status) => {
  const { url } = await gated();
  // Not fetch, which would fold the dots out itself.
  const request = send(url, { method: "POST", path, headers: { "sec-fetch-site": "cross-site" } }).end();
  const [response] = await once(request, "response");
  expect(response.resume().statusCode).toBe(status);
});

test("a body over 1 MiB is refused unread", async () => {
  const request = await gated();
  expect((await request({ method: "POST", body: "x".repeat(2 ** 20 + 1) })).status).toBe(413);
});

test.each([
  ["SEXTON_PUBLIC_URL", "console.example.com", "starts with http"],
  ["SEXTON_PUBLIC_URL", "https://example.com/console", "no path"],
  ["SEXTON_SIBLINGS", "https://example.com", "name=url"],
  ["SEXTON_SIBLINGS", "two=javascript:alert(1)", "starts with http"],
  ["SEXTON_TRUSTED_PROXIES", "caddy", "IP addresses"],
  ["SEXTON_APPROVAL_THRESHOLD", "1m", "whole number"],
])("%s=%s is refused by name", (name, value, cause) => {
  expect(() => readSettings({ ...REQUIRED, [name]: value })).toThrow(new RegExp(`^${name} .*${cause}`));
});
