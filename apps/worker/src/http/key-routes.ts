import { type KeyOutcome, listKeys } from "@sexton/db/keys";
import { type KeyVerb, keyChangeSchema, ROUTES } from "@sexton/protocol";
import { type Handler, Hono } from "hono";
import { BodyReader } from "./body.ts";
import type { Api, Services } from "./context.ts";
import { HttpError, valid } from "./errors.ts";

export function keyRoutes({ db, ticker, keyUses }: Services): Hono<Api> {
  const bodies = new BodyReader();

  const changing =
    (verb: KeyVerb): Handler<Api> =>
    (c) =>
      bodies.withJson(c.env.incoming, async (body) => {
        const change = valid(keyChangeSchema, body);
        // So that the audit log has what a key did before it has its end.
        keyUses.flush(change.key.hash);
        const outcome: KeyOutcome = JSON.parse(await ticker.request({ kind: "changeKey", verb, change }));
        if ("refused" in outcome) throw new HttpError(outcome.refused, outcome.message);
        return c.json(keyUses.withLastUse(outcome.key));
      });

  return new Hono<Api>()
    .get(ROUTES.listKeys.path, (c) => c.json({ keys: listKeys(db).map((key) => keyUses.withLastUse(key)) }))
    .post(ROUTES.addKey.path, changing("add"))
    .post(ROUTES.revokeKey.path, changing("revoke"))
    .post(ROUTES.confirmKey.path, changing("confirm"));
}
