// The routes that read the database.
import {
  type AuditRow,
  readAudit,
  readDeath,
  readGravestone,
  readNode,
  readOpenLocks,
  readPile,
  readPlayer,
  readState,
  readTogether,
} from "@sexton/db";
import {
  deathView,
  isVisibleTo,
  pileView,
  playerView,
  resourceView,
  snapshotOf,
  TEST_PLAYER_PREFIX,
} from "@sexton/sim";
import { Hono } from "hono";
import { z } from "zod";
import { type Api, type Services, staffOnly } from "./context.ts";
import { badRequest, found, valid } from "./errors.ts";

const TILE_KEY = /^-?\d+_-?\d+$/;

const auditQuery = z.object({
  playerId: z.string().min(1).optional(),
  action: z.string().min(1).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

export function readRoutes({ db, health }: Services): Hono<Api> {
  const routes = new Hono<Api>();

  routes.get("/players/:id", (c) => {
    const id = c.req.param("id");
    return c.json(readTogether(db, () => playerView(found(readPlayer(db, id), "player", id), readOpenLocks(db, id))));
  });

  routes.get("/deaths/:id", (c) => {
    const id = c.req.param("id");
    const view = readTogether(db, () => {
      const death = found(readDeath(db, id), "death", id);
      return deathView(death, death.gravestoneId === null ? undefined : readGravestone(db, death.gravestoneId));
    });
    return c.json(view);
  });

  routes.get("/piles/:tileKey", (c) => {
    const tileKey = c.req.param("tileKey");
    if (!TILE_KEY.test(tileKey)) throw badRequest("tileKey: must be floor(x)_floor(z), such as 12_-3");
    const playerId = c.req.query("viewer");
    const viewer = playerId === undefined ? undefined : { playerId, test: playerId.startsWith(TEST_PLAYER_PREFIX) };
    return c.json(
      pileView(
        tileKey,
        readPile(db, tileKey).filter((stack) => !viewer || isVisibleTo(stack, viewer)),
      ),
    );
  });

  routes.get("/resources/:id", (c) => {
    const id = c.req.param("id");
    return c.json(resourceView(found(readNode(db, id), "resource node", id)));
  });

  routes.get("/snapshot", (c) => c.json(snapshotOf(readState(db))));
  routes.get("/audit", staffOnly, (c) =>
    c.json({ entries: readAudit(db, valid(auditQuery, c.req.query())).map(withoutNulls) }),
  );
  routes.get("/status", staffOnly, (c) => c.json(health.status()));

  return routes;
}

function withoutNulls(row: AuditRow): object {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
}
