// A player's deaths, and what became of each item.
import { createRoute, OpenAPIHono, z } from "@hono/zod-openapi";
import { DESTRUCTION_CAUSES, FATE_KINDS, idSchema, ZONE_TYPES } from "@sexton/protocol";
import type { DeathSummary, FateLine } from "@sexton/reader";
import { listDeaths } from "../fleet/player/read";
import { errorResponses } from "./errors";
import { type Api, enterWorld, needs, requireAnswers, type Tool } from "./guards";
import { playerParams, requireSomeAnswer } from "./players";
import {
  itemSchema,
  json,
  missingSchema,
  timeOf,
  timeSchema,
  urlOf,
  urlSchema,
  viewItem,
  viewMissing,
  worldParams,
} from "./shapes";

const playerLinkSchema = z.object({ playerId: z.string(), name: z.string(), url: urlSchema });

function viewPlayerLink(tool: Tool, worldId: string, { playerId, name }: DeathSummary["player"]) {
  return { playerId, name, url: urlOf(tool, "player", playerId, worldId) };
}

const deathFields = {
  worldId: z.string(),
  deathId: z.string().describe("Unique only in its world"),
  player: playerLinkSchema,
  diedAt: timeSchema,
  zone: z.enum(ZONE_TYPES),
  killedBy: z.string(),
  url: urlSchema,
};

type Death = Pick<DeathSummary, "deathId" | "player" | "timeMs" | "zoneType" | "killedBy">;

function viewDeath(tool: Tool, worldId: string, { deathId, player, timeMs, zoneType, killedBy }: Death) {
  return {
    worldId,
    deathId,
    player: viewPlayerLink(tool, worldId, player),
    diedAt: timeOf(timeMs),
    zone: zoneType,
    killedBy,
    url: urlOf(tool, "death", deathId, worldId),
  };
}

const fateSchema = z
  .object({
    ...itemSchema.shape,
    fate: z.enum([...FATE_KINDS, "delivered"]),
    cause: z.enum(DESTRUCTION_CAUSES).nullable().describe("Why they were destroyed"),
    takenBy: playerLinkSchema.nullable().describe("Who took them or, of restored units, who had"),
  })
  .openapi("ItemFate");

function viewFate(tool: Tool, worldId: string, line: FateLine): z.infer<typeof fateSchema> {
  const { fate, cause, by } = line;
  return { ...viewItem(line), fate, cause, takenBy: by && viewPlayerLink(tool, worldId, by) };
}

// Each world's own place, in a form that needs no escaping in a URL.
const encodeCursor = (places: string) => Buffer.from(places).toString("base64url");
const decodeCursor = (cursor: string) => Buffer.from(cursor, "base64url").toString();
const isCursor = (cursor: string) => /^([^&=]+=\d{1,15}(&|$))*$/.test(decodeCursor(cursor));

const listPlayerDeaths = createRoute({
  operationId: "listDeaths",
  summary: "Lists a player's deaths in all the key's worlds",
  method: "get",
  path: "/players/{playerId}/deaths",
  ...needs("players:read"),
  request: {
    params: playerParams,
    query: z.object({
      cursor: z.string().max(8192).refine(isCursor, "Give the nextCursor of the page before.").optional(),
    }),
  },
  responses: {
    200: json(
      "A page, newest first. It is empty for an unknown player",
      z.object({
        deaths: z.array(
          z
            .object({ ...deathFields, notReturned: z.array(itemSchema).describe("What the player doesn't have back") })
            .openapi("DeathSummary"),
        ),
        nextCursor: z.string().nullable(),
        missingWorlds: missingSchema,
      }),
    ),
    ...errorResponses("bad_request", "world_unavailable"),
  },
});

const getDeath = createRoute({
  operationId: "getDeath",
  summary: "Gives a death, with the fate of every item that was carried",
  method: "get",
  path: "/worlds/{worldId}/deaths/{deathId}",
  ...needs("players:read"),
  request: { params: worldParams.extend({ deathId: idSchema }) },
  responses: {
    200: json(
      "The death",
      z
        .object({
          ...deathFields,
          killer: playerLinkSchema.nullable(),
          items: z.array(fateSchema).describe("A line for each item and fate, most valuable first"),
        })
        .openapi("Death"),
    ),
    ...errorResponses("bad_request", "world_not_allowed", "not_found", "world_unavailable"),
  },
});

export const deathRoutes = new OpenAPIHono<Api>()
  .openapi(listPlayerDeaths, async (c) => {
    const { tool } = c.var;
    const { cursor } = c.req.valid("query");
    const page = await listDeaths(tool.worlds, { ...c.req.valid("param"), cursor: cursor && decodeCursor(cursor) });
    requireSomeAnswer(tool, page.missing);
    const deaths = page.rows.map((death) => ({
      ...viewDeath(tool, death.worldId, death),
      notReturned: death.missing.map(viewItem),
    }));
    const nextCursor = page.nextCursor && encodeCursor(page.nextCursor);
    return c.json({ deaths, nextCursor, missingWorlds: viewMissing(page.missing) }, 200);
  })
  .openapi(getDeath, async (c) => {
    const { tool } = c.var;
    const { worldId, deathId } = c.req.valid("param");
    const { services, missing } = await enterWorld(tool, worldId);
    requireAnswers(missing);
    const death = await services.reader.support.death({ deathId });
    const killer = death.killer && viewPlayerLink(tool, worldId, death.killer);
    const items = death.lines.map((line) => viewFate(tool, worldId, line));
    return c.json({ ...viewDeath(tool, worldId, death), killer, items }, 200);
  });
