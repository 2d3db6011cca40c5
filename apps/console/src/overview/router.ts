import { relay, router } from "../server/trpc";

export const overviewRouter = router({
  summary: relay("read", (reader) => reader.live.overview),
});
