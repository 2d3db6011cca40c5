// The help-desk API without a web server, for tests.
import { randomUUID } from "node:crypto";
import { namesOfScopes, TOOL_SCOPES } from "@sexton/protocol";
import { COMMAND_LINE_ACTOR } from "@sexton/staff";
import { addKey, type NewKey } from "@sexton/staff/keys";
import type { FleetServices } from "../server/services";
import { createHelpDesk } from "./app";

export function openTestHelpDesk(services: FleetServices) {
  const api = createHelpDesk(services);

  /** Text and bytes are sent as they are, and any other body as JSON. */
  async function call(method: string, path: string, headers: Record<string, string> = {}, body?: unknown) {
    const response = await api.request(path, {
      method,
      headers: { "content-type": "application/json", ...headers },
      body: typeof body === "string" || body instanceof ArrayBuffer ? body : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }

  return {
    call,
    /** By default it has every scope of a tool's, in every world. */
    addKey(fields: Partial<NewKey> = {}, maker = COMMAND_LINE_ACTOR) {
      const wanted = { name: randomUUID(), scopes: namesOfScopes(TOOL_SCOPES), ...fields };
      const { key, secret } = addKey(services.staffDb, wanted, { actor: maker });
      const headers = { authorization: `Bearer ${secret}` };
      return {
        key,
        headers,
        get: (path: string) => call("GET", `/api/v1${path}`, headers),
        post: (path: string, body: unknown, idempotencyKey: string = randomUUID()) =>
          call("POST", `/api/v1${path}`, { ...headers, "Idempotency-Key": idempotencyKey }, body),
      };
    },
  };
}
