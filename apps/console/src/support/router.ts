import { relay, router } from "../server/trpc";

export const supportRouter = router({
  search: relay("read", (reader) => reader.support.search),
  players: relay("read", (reader) => reader.support.players),
  player: relay("read", (reader) => reader.support.player),
  container: relay("read", (reader) => reader.support.container),
  playerDeaths: relay("read", (reader) => reader.support.playerDeaths),
  itemActions: relay("read", (reader) => reader.support.itemActions),
  itemHistory: relay("read", (reader) => reader.support.itemHistory),
  deaths: relay("read", (reader) => reader.support.deaths),
  death: relay("read", (reader) => reader.support.death),
});
