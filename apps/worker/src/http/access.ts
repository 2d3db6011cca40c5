// Who is calling, and what they may do.
import { findKey, hashKey } from "@sexton/db/keys";
import { actorOfKey, stateOfKey, type WorkerKey } from "@sexton/protocol";
import type { Input } from "@sexton/sim";
import type { Context, MiddlewareHandler } from "hono";
import { type Tokens, tokenChecker } from "../tokens.ts";
import type { Api, Services } from "./context.ts";
import { HttpError } from "./errors.ts";

const ENDED = { revoked: "was revoked", expired: "has expired" };

const unauthorized = (message: string) => new HttpError("unauthorized", message, { "WWW-Authenticate": "Bearer" });

/** A key is looked up for each request, so there is no copy that a revoke could miss. No key counts as staff. */
export function authenticate(services: Services, tokens: Tokens): MiddlewareHandler<Api> {
  const callerWith = tokenChecker(tokens);
  return (c, next) => {
    const presented = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    const caller = callerWith(presented);
    c.set("caller", caller ?? "game");
    if (caller) return next();

    const key = findKey(services.db, hashKey(presented));
    if (!key)
      throw unauthorized("Send a key of this world, or the game's or the staff token, as Authorization: Bearer TOKEN");
    const ended = endOf(key);
    services.keyUses.countRequest(key, c.env.incoming.socket.remoteAddress, ended);
    if (ended) throw unauthorized(`The key ${key.name} ${ENDED[ended]}`);
    if (!key.scopes.includes("game") && !["GET", "HEAD"].includes(c.req.method))
      throw new HttpError("forbidden", `The key ${key.name} may only read`);
    c.set("key", key);
    return next();
  };
}

export const staffOnly: MiddlewareHandler<Api> = (c, next) => {
  if (c.var.caller !== "staff") throw new HttpError("forbidden", "This needs the staff token");
  return next();
};

function endOf(key: WorkerKey): keyof typeof ENDED | undefined {
  const state = stateOfKey(key);
  return state === "revoked" || state === "expired" ? state : undefined;
}

/** For a request that has outlived its check. */
export const endOfKeySince = ({ db }: Services, key: WorkerKey) => endOf(findKey(db, key.hash) ?? key);

/** Call just before commands are queued: their upload may have taken seconds, and the key may have ended meanwhile. */
export function attributeToKey(services: Services, { var: { key } }: Context<Api>, inputs: Input[]): void {
  if (!key) return;
  const ended = endOfKeySince(services, key);
  if (ended) throw unauthorized(`The key ${key.name} ${ENDED[ended]}`);
  const types = inputs.map(({ type }) => type);
  services.keyUses.countCommands(key, types);
  for (const input of inputs) {
    // Its audit row would otherwise name whoever the command claims to be from.
    if (input.type === "rejected" && input.attempt)
      input.attempt = { ...input.attempt, actor: actorOfKey(key), approvedBy: undefined };
  }
}
