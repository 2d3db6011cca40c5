// How the two sides of a ledger entry are named.
import type { NamedPlace } from "@sexton/reader";
import type { SinkName, SourceName } from "@sexton/sim";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { IdLink, Link, TileLink } from "../ui/links";
import { InWorld, useWorldId, useWorlds, WorldBadge } from "../ui/worlds";
import { crossingHref } from "./filters";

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
  hop: "Hop from another world",
  parcel: "Parcel from another world",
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
  retired: "Retired with a stale copy",
  hop: "Hop to another world",
  parcel: "Parcel to another world",
};

type Crossing = NonNullable<NamedPlace["crossing"]>;

/** A link into another world, or plain text if the member can't go there. */
export function WorldLink({ world, href, children }: { world: string; href: string; children?: ReactNode }) {
  if (!useWorlds().includes(world)) return <bdi>{children ?? world}</bdi>;
  return (
    <Link href={href} world={world} className="link">
      <bdi>{children ?? world}</bdi>
    </Link>
  );
}

/** Leads to the transaction at the other end, and names its world unless it is given other words. */
export function CrossingLink({ crossing, children }: { crossing: Crossing; children?: ReactNode }) {
  return (
    <WorldLink world={crossing.worldId} href={crossingHref(crossing.id)}>
      {children}
    </WorldLink>
  );
}

function CrossingName({ place: { kind, id }, crossing }: { place: NamedPlace; crossing: Crossing }) {
  if (crossing.calledBack) return <CrossingLink crossing={crossing}>A hop that was called back</CrossingLink>;
  return (
    <span>
      {id === "hop" ? "Hop" : "Parcel"} {kind === "sink" ? "to" : "from"} <CrossingLink crossing={crossing} />
    </span>
  );
}

/** A place of a trace may be in another world than the page's, and then says so. */
export function PlaceName({ place }: { place: NamedPlace & { worldId?: string } }) {
  const pageWorldId = useWorldId();
  const { worldId = pageWorldId, crossing } = place;
  if (crossing) return <CrossingName {...{ place, crossing }} />;
  if (worldId === undefined || worldId === pageWorldId) return <NameInItsWorld place={place} />;
  return (
    <InWorld id={worldId}>
      <NameInItsWorld place={place} /> <WorldBadge id={worldId} />
    </InWorld>
  );
}

function NameInItsWorld({ place }: { place: NamedPlace }) {
  const { kind, id, name, container, tileKey, deathId, reason } = place;
  if (kind === "source" && id === "hop" && reason === "revived copy") return <span>A retired copy, revived</span>;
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
