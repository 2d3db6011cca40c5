import { z } from "zod";
import { fleetProcedure, relay, router } from "../server/trpc";
import { searchWorlds } from "./search";

export const supportRouter = router({
  search: fleetProcedure("read")
    .input(z.object({ text: z.string().max(200) }))
    .query(({ ctx, input }) => searchWorlds(ctx.worlds, input.text, ctx.namedWorld)),
  players: relay("read", (reader) => reader.support.players),
  player: relay("read", (reader) => reader.support.player),
  container: relay("read", (reader) => reader.support.container),
  playerDeaths: relay("read", (reader) => reader.support.playerDeaths),
  itemActions: relay("read", (reader) => reader.support.itemActions),
  itemHistory: relay("read", (reader) => reader.support.itemHistory),
  deaths: relay("read", (reader) => reader.support.deaths),
  death: relay("read", (reader) => reader.support.death),
});
