import { relay, router } from "../server/trpc";

export const economyRouter = router({
  overview: relay("read", (reader) => reader.economy.overview),
  item: relay("read", (reader) => reader.economy.item),
});
