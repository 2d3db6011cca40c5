// The routes that read the database.
import { OpenAPIHono } from "@hono/zod-openapi";
import {
  type AuditRow,
  readAudit,
  readDeath,
  readGravestone,
  readNode,
  readOpenLocks,
  readPile,
  readPlayer,
  readRules,
  readState,
} from "@sexton/db";
import { type AuditRecord, ROUTES } from "@sexton/protocol";
import {
  deathView,
  isVisibleTo,
  pileView,
  playerView,
  resourceView,
  snapshotOf,
  TEST_PLAYER_PREFIX,
} from "@sexton/sim";
import { readTogether } from "@sexton/sqlite";
import type { Api, Services } from "./context.ts";
import { found, malformed } from "./errors.ts";

export function readRoutes({ db, health }: Services): OpenAPIHono<Api> {
  const routes = new OpenAPIHono<Api>({
    defaultHook(parsed) {
      if (!parsed.success) throw malformed(parsed.error);
    },
  });

  routes.openapi(ROUTES.getPlayer, (c) => {
    const { id } = c.req.valid("param");
    return c.json(
      readTogether(db, () => playerView(found(readPlayer(db, id), "player", id), readOpenLocks(db, id), readRules(db))),
    );
  });

  routes.openapi(ROUTES.getDeath, (c) => {
    const { id } = c.req.valid("param");
    const view = readTogether(db, () => {
      const death = found(readDeath(db, id), "death", id);
      return deathView(death, death.gravestoneId === null ? undefined : readGravestone(db, death.gravestoneId));
    });
    return c.json(view);
  });

  routes.openapi(ROUTES.getPile, (c) => {
    const { tileKey } = c.req.valid("param");
    const playerId = c.req.valid("query").viewer;
    const viewer = playerId === undefined ? undefined : { playerId, test: playerId.startsWith(TEST_PLAYER_PREFIX) };
    return c.json(
      pileView(
        tileKey,
        readPile(db, tileKey).filter((stack) => !viewer || isVisibleTo(stack, viewer)),
      ),
    );
  });

  routes.openapi(ROUTES.getResource, (c) => {
    const { nodeId } = c.req.valid("param");
    return c.json(resourceView(found(readNode(db, nodeId), "resource node", nodeId)));
  });

  routes.openapi(ROUTES.getSnapshot, (c) => c.json(snapshotOf(readState(db, { containers: false }))));
  routes.openapi(ROUTES.getAudit, (c) => c.json({ entries: readAudit(db, c.req.valid("query")).map(withoutNulls) }));
  routes.openapi(ROUTES.getStatus, (c) => c.json(health.status()));

  return routes;
}

function withoutNulls(row: AuditRow): AuditRecord {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)) as unknown as AuditRecord;
}
