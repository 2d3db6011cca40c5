import { relay, router } from "../server/trpc";

export const mapRouter = router({
  layers: relay("read", (reader) => reader.live.layers),
  extent: relay("read", (reader) => reader.live.extent),
  markers: relay("read", (reader) => reader.live.markers),
});
