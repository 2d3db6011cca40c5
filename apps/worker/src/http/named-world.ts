import { unescape as percentDecode } from "node:querystring";
import { HEADERS } from "@sexton/protocol";
import type { MiddlewareHandler } from "hono";
import type { Api } from "./context.ts";
import { HttpError } from "./errors.ts";

/** Refuses a request whose `Sexton-World` header, a percent-encoded id, names any world but this one. */
export function onlyForWorld(worldId: string): MiddlewareHandler<Api> {
  return (c, next) => {
    const header = c.req.header(HEADERS.world);
    const named = header === undefined ? worldId : percentDecode(header);
    if (named === worldId) return next();
    const [ours, theirs] = [worldId, named.slice(0, 200)].map((id) => JSON.stringify(id));
    throw new HttpError("wrong_world", `This worker runs the world ${ours}, not ${theirs}`);
  };
}
