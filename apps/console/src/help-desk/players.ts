// Finding a player in the key's worlds.
import { createRoute, OpenAPIHono, z } from "@hono/zod-openapi";
import { askWorlds, type FleetWorld, locate, type MissingWorld, type Whereabouts } from "@sexton/fleet";
import { idSchema } from "@sexton/protocol";
import type { PlayerSummary } from "@sexton/reader";
import { TRPCError } from "@trpc/server";
import { searchWorlds } from "../support/search";
import { ApiError, errorResponses, quoted } from "./errors";
import { type Api, needs, requireAnswers, type Tool } from "./guards";
import { json, missingSchema, urlOf, urlSchema, viewMissing } from "./shapes";

export const playerParams = z.object({ playerId: idSchema });

const playerSchema = z
  .object({
    worldId: z.string(),
    playerId: z.string(),
    name: z.string(),
    online: z.boolean(),
    test: z.boolean().describe("Whether it is a test player"),
    awayTo: z.string().nullable().describe("The world that they left this one for. Null where they are now"),
    url: urlSchema,
  })
  .openapi("Player");

type Found = Pick<PlayerSummary, "playerId" | "name" | "online" | "test" | "awayTo"> & { worldId: string };

function viewPlayer(tool: Tool, { worldId, playerId, name, online, test, awayTo }: Found) {
  const url = urlOf(tool, "player", playerId, worldId);
  return { worldId, playerId, name, online, test, awayTo: awayTo ?? null, url };
}

const characterSchema = z
  .object({
    home: z.string().describe("The world in which it began"),
    state: z
      .enum(["in", "between", "elsewhere", "unknown", "merged", "disputed"])
      .describe(
        "`in` the world; `between` worlds, and bound for it; `elsewhere`: it left for a world that is not the key's; " +
          "`unknown`: it left for one that gave no answer; `merged` into a namesake; `disputed`: see the fleet check",
      ),
    worldId: z.string(),
  })
  .openapi("Character");

function viewCharacter({ worlds }: Tool, { home, state, worldId }: Whereabouts): z.infer<typeof characterSchema> {
  if (!worlds.some(({ id }) => id === worldId)) return { home, worldId, state: "elsewhere" };
  return { home, worldId, state: state === "two" || state === "none" || state === "tie" ? "disputed" : state };
}

/** An answer that lacks some worlds says so. One that lacks them all would pass for "nothing found". */
export function requireSomeAnswer({ worlds }: Tool, missing: MissingWorld[]): void {
  if (missing.length === worlds.length) requireAnswers(missing);
}

async function readRecord({ id: worldId, reader }: FleetWorld, playerId: string): Promise<Found[]> {
  try {
    const { name, online, test, travel } = await reader.support.player({ playerId });
    return [{ worldId, playerId, name, online, test, awayTo: travel?.awayTo ?? undefined }];
  } catch (error) {
    if (error instanceof TRPCError && error.code === "NOT_FOUND") return [];
    throw error;
  }
}

const findPlayers = createRoute({
  operationId: "findPlayers",
  summary: "Finds players by id, name or former name, each in the world where they are now",
  method: "get",
  path: "/players",
  ...needs("players:read"),
  request: { query: z.object({ query: z.string().min(1).max(200).describe("An id, or part of a name") }) },
  responses: {
    200: json(
      "The best matches first",
      z.object({
        players: z.array(playerSchema),
        more: z.boolean().describe("Whether others match too"),
        missingWorlds: missingSchema,
      }),
    ),
    ...errorResponses("bad_request", "world_unavailable"),
  },
});

const getPlayer = createRoute({
  operationId: "getPlayer",
  summary: "Says where a player's character is now, and which worlds know them",
  method: "get",
  path: "/players/{playerId}",
  ...needs("players:read"),
  request: { params: playerParams },
  responses: {
    200: json(
      "The player",
      z.object({
        characters: z.array(characterSchema).describe("One, unless the id began in several worlds"),
        records: z.array(playerSchema).describe("One for each world that they have been in"),
        missingWorlds: missingSchema,
      }),
    ),
    ...errorResponses("bad_request", "not_found", "world_unavailable"),
  },
});

export const playerRoutes = new OpenAPIHono<Api>()
  .openapi(findPlayers, async (c) => {
    const { tool } = c.var;
    const found = await searchWorlds(tool.worlds, c.req.valid("query").query);
    requireSomeAnswer(tool, found.missing);
    const players = found.players.map((player) => viewPlayer(tool, player));
    return c.json({ players, more: found.morePlayers, missingWorlds: viewMissing(found.missing) }, 200);
  })
  .openapi(getPlayer, async (c) => {
    const { tool } = c.var;
    const { playerId } = c.req.valid("param");
    const [{ answers, missing: unread }, located] = await Promise.all([
      askWorlds(tool.worlds, (world) => readRecord(world, playerId)),
      locate(tool.worlds, playerId),
    ]);
    const missing = [...new Map([...unread, ...located.missing].map((world) => [world.worldId, world])).values()];
    const records = answers.flatMap(({ answer }) => answer).map((record) => viewPlayer(tool, record));
    if (records.length === 0) {
      // They may be in a world that gave no answer.
      requireAnswers(missing);
      throw new ApiError("not_found", `None of the key's worlds has a player with the id ${quoted(playerId)}.`);
    }
    const characters = located.characters.map((character) => viewCharacter(tool, character));
    return c.json({ characters, records, missingWorlds: viewMissing(missing) }, 200);
  });
