// What stands before every route: which key is calling, how often, with what scope and about which world.
import { isUtf8 } from "node:buffer";
import { askWorlds, type FleetWorld, type MissingWorld } from "@sexton/fleet";
import type { ToolScope } from "@sexton/protocol";
import { appendStaffAudit, includesWorld } from "@sexton/staff";
import { authenticateKey, type Key } from "@sexton/staff/keys";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { followErasures } from "../server/erasures";
import { type FleetServices, inWorld } from "../server/services";
import { ApiError, quoted } from "./errors";
import { CALLS_A_MINUTE, FILINGS_A_MINUTE, MAX_BODY_KIB, MINUTE_MS, RateLimit } from "./limits";

/** So that a tool which keeps trying can't fill the audit log. */
const AUDIT_REFUSAL_EVERY_MS = 60 * MINUTE_MS;

/** The tool that is calling. `worlds` holds only its key's. */
export type Tool = FleetServices & {
  key: Key;
  actor: string;
  /** Where links start. */
  origin: string;
  auditedRefusals: RateLimit;
};

export interface Api {
  Variables: { tool: Tool };
}

/** Only the Authorization header is read. No cookie counts here, so another site has nothing to borrow. */
export function authenticate(services: FleetServices): MiddlewareHandler<Api> {
  const calls = new RateLimit(CALLS_A_MINUTE, MINUTE_MS);
  const filings = new RateLimit(FILINGS_A_MINUTE, MINUTE_MS);
  const auditedRefusals = new RateLimit(1, AUDIT_REFUSAL_EVERY_MS);
  return (c, next) => {
    const presented = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    const caller = authenticateKey(services.staffDb, presented);
    if (!caller.ok) throw new ApiError("unauthorized", caller.message);
    const { key, actor } = caller;
    requireTurn(calls.take(key.hash), `${CALLS_A_MINUTE} calls`);
    if (c.req.method === "POST") requireTurn(filings.take(key.hash), `${FILINGS_A_MINUTE} POSTs`);
    const worlds = services.worlds.filter(({ id }) => includesWorld(key.worlds, id));
    // Next puts the address that it listens on in the request's URL, and that may be 0.0.0.0.
    const origin = services.settings.publicUrl ?? `http://${c.req.header("host") ?? new URL(c.req.url).host}`;
    c.set("tool", { ...services, worlds, key, actor, origin, auditedRefusals });
    return next();
  };
}

function requireTurn(waitMs: number, limit: string): void {
  if (waitMs > 0) throw new ApiError("rate_limited", `A key may make ${limit} a minute.`, waitMs);
}

/** The part of a route's definition that both states and checks who may call it: a key with any of `scopes`. */
export function needs(...scopes: ToolScope[]) {
  const authorize: MiddlewareHandler<Api> = (c, next) => {
    const { tool } = c.var;
    const { key } = tool;
    const worldId = c.req.param("worldId");
    if (!scopes.some((scope) => key.scopes.includes(scope))) {
      const message = `This needs the scope ${scopes.join(" or ")}, and the key has ${key.scopes.join(", ")}.`;
      refuse(tool, c.req.routePath, new ApiError("missing_scope", message));
    }
    if (worldId !== undefined && !includesWorld(key.worlds, worldId)) {
      const message = `The key is limited to ${key.worlds?.join(", ")}, which leaves out ${quoted(worldId)}.`;
      refuse(tool, c.req.routePath, new ApiError("world_not_allowed", message));
    }
    return next();
  };
  return { security: scopes.map((scope) => ({ key: [scope] })), middleware: [authorize, limitBody, requireUtf8] };
}

function refuse({ staffDb, key, actor, auditedRefusals }: Tool, route: string, error: ApiError): never {
  if (auditedRefusals.take(`${key.hash} ${route} ${error.code}`) === 0) {
    const details = { key: key.name, route };
    appendStaffAudit(staffDb, { action: "key.refuse", actor, failureReason: error.code, details });
  }
  throw error;
}

const limitBody: MiddlewareHandler<Api> = bodyLimit({
  maxSize: MAX_BODY_KIB * 1024,
  onError() {
    throw new ApiError("too_large", `A body may be at most ${MAX_BODY_KIB} KiB.`);
  },
});

/** The JSON parser would replace what it can't decode, and a reason would be stored with letters missing. */
const requireUtf8: MiddlewareHandler<Api> = async (c, next) => {
  if (c.req.method === "POST" && !isUtf8(await c.req.arrayBuffer()))
    throw new ApiError("bad_request", "The body is not UTF-8.");
  return next();
};

export function worldOf({ worlds }: Tool, worldId: string): FleetWorld {
  const world = worlds.find(({ id }) => id === worldId);
  if (!world) throw new ApiError("not_found", `This console has no world named ${quoted(worldId)}.`);
  return world;
}

/** Brings the staff file up to the world's erasures. `missing` names the world if it is silent. */
export async function enterWorld(tool: Tool, worldId: string) {
  const world = worldOf(tool, worldId);
  const services = inWorld(tool, world);
  const { missing } = await askWorlds([world], () => followErasures(services));
  return { services, missing };
}

export function requireAnswers(missing: MissingWorld[]): void {
  if (missing.length > 0) throw new ApiError("world_unavailable", missing.map(({ problem }) => problem).join(" "));
}
