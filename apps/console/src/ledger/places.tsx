// How the two sides of a ledger entry are named.
import type { NamedPlace } from "@sexton/reader";
import type { SinkName, SourceName } from "@sexton/sim";
import { ArrowRight } from "lucide-react";
import { IdLink, TileLink } from "../ui/links";

export const SOURCES: Record<SourceName, string> = {
  grant: "Granted by the game",
  exchange: "From the game",
  spawn: "Spawned",
  loot: "Loot",
  gather: "Gathered",
  recreated: "Recreated by staff",
  minted: "Minted by staff",
  compensation: "Compensation",
  import: "Imported",
  test: "Made for a test",
};

export const SINKS: Record<SinkName, string> = {
  consumed: "Used up",
  exchange: "To the game",
  confiscated: "Confiscated",
  despawned: "Despawned",
  evicted: "Pushed off a full pile",
  ground_full: "No room on the ground",
  on_death: "Destroyed on death",
  removed: "Removed by the game",
  reclaimed: "Reclaimed by staff",
};

export function PlaceName({ place }: { place: NamedPlace }) {
  const { kind, id, name, container, tileKey, deathId } = place;
  switch (kind) {
    case "player":
      return (
        <span>
          <IdLink kind="player" id={id}>
            {name}
          </IdLink>
          {container && container !== "inventory" && <span className="text-muted"> ({container})</span>}
        </span>
      );
    case "ground":
      return <span>Ground {tileKey && <TileLink tileKey={tileKey} />}</span>;
    case "lock":
    case "gravestone":
      return (
        <span>
          {kind === "lock" ? "Lock" : "Gravestone"} of <IdLink kind="death" id={deathId ?? id} />
        </span>
      );
    default: {
      const names: Record<string, string> = kind === "source" ? SOURCES : SINKS;
      return <span>{names[id] ?? id}</span>;
    }
  }
}

export function FromTo({ from, to }: { from: NamedPlace; to: NamedPlace }) {
  if (from.key === to.key && from.container === to.container) {
    return (
      <span>
        <PlaceName place={to} /> <span className="text-muted">(changed in place)</span>
      </span>
    );
  }
  return (
    <span>
      <PlaceName place={from} /> <ArrowRight role="img" aria-label="to" className="inline size-3 text-muted" />{" "}
      <PlaceName place={to} />
    </span>
  );
}
