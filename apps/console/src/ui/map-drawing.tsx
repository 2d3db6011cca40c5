import type { ZoneType } from "@sexton/protocol";
import type { Area } from "@sexton/sim";
import { formatPosition, ZONE_NAMES } from "./format";
import { Link } from "./links";
import { CLUSTER_PX, type Cluster, clusterMarkers, placeLabels } from "./map-layout";
import { clampTo, gridLines, type Projection, type Spot } from "./map-view";

const GRID_GAP_PX = 70;

export function MapGrid({ projection: { bounds, left, top, pixelsPerTile } }: { projection: Projection }) {
  const step = GRID_GAP_PX / pixelsPerTile;
  return (
    <g className="fill-muted text-[10px] tabular-nums">
      {gridLines(bounds.minX, bounds.maxX, step).map((x) => (
        <g key={x} transform={`translate(${left(x)})`}>
          <line y2="100%" className="stroke-line/70" />
          <text x={4} y="100%" dy={-5}>
            {x}
          </text>
        </g>
      ))}
      {gridLines(bounds.minZ, bounds.maxZ, step).map((z) => (
        <g key={z} transform={`translate(0 ${top(z)})`}>
          <line x2="100%" className="stroke-line/70" />
          {top(bounds.maxZ) - top(z) > 16 && (
            <text x={4} y={-4}>
              {z}
            </text>
          )}
        </g>
      ))}
    </g>
  );
}

/** Shades what lies beyond `worldBounds`. */
export function MapEdge({
  worldBounds,
  projection: { bounds, left, top },
}: {
  worldBounds: number;
  projection: Projection;
}) {
  const box = (clamp: (value: number) => number) =>
    `M${left(clamp(bounds.minX))} ${top(clamp(bounds.minZ))}H${left(clamp(bounds.maxX))}V${top(clamp(bounds.maxZ))}H${left(clamp(bounds.minX))}z`;
  return (
    <path
      d={box((value) => value) + box((value) => clampTo(worldBounds, value))}
      fillRule="evenodd"
      className="fill-muted/20"
    >
      <title>Beyond the edge of the world</title>
    </path>
  );
}

const ZONE_COLOURS: Record<ZoneType, string> = {
  SAFE_AREA: "text-good",
  WILDERNESS: "text-bad",
  DUEL_ARENA: "text-warn",
};

/** `areas` are drawn last first, so that the one that decides a zone is on top. */
export function MapAreas({ areas, projection }: { areas: readonly Area[]; projection: Projection }) {
  const { left, top } = projection;
  return areas.toReversed().map(({ id, name, zoneType, bounds }) => {
    const [x, y] = [left(bounds.minX), top(bounds.minZ)];
    const [right, bottom] = [left(bounds.maxX), top(bounds.maxZ)];
    return (
      <g key={id} className={`fill-current ${ZONE_COLOURS[zoneType]}`}>
        <rect
          {...{ x, y }}
          width={right - x}
          height={bottom - y}
          rx={2}
          className="stroke-current/40"
          fillOpacity={0.07}
        >
          <title>{`${name} · ${ZONE_NAMES[zoneType]}`}</title>
        </rect>
      </g>
    );
  });
}

function AreaName({ area, x, y }: { area: Area; x: number; y: number }) {
  return (
    <text
      {...{ x, y }}
      className={`pointer-events-none fill-current font-medium text-[11px] ${ZONE_COLOURS[area.zoneType]}`}
    >
      {area.name}
    </text>
  );
}

// Each kind has a shape of its own, so that none is told apart by colour alone.
const SHAPES = {
  gravestone: <path d="M-4.5 5.5v-6.5a4.5 4.5 0 0 1 9 0v6.5z" className="fill-accent stroke-surface" />,
  pile: <path d="M0-4.5 4.5 0 0 4.5-4.5 0z" className="fill-ink/75 stroke-surface" />,
  node: <circle r={3.5} className="fill-good stroke-surface" />,
  depleted: <circle r={3} strokeWidth={1.5} className="fill-surface stroke-muted" />,
  spot: (
    <>
      <circle r={11} className="fill-accent/20" />
      <circle r={5} strokeWidth={2} className="fill-accent stroke-surface" />
    </>
  ),
};
export type MarkerKind = keyof typeof SHAPES;

export interface Marker {
  id: string;
  /** `spot` marks the place that a page is about. */
  kind: MarkerKind;
  position: Spot;
  label: string;
  href?: string;
}

interface MapMarkersProps {
  areas: readonly Area[];
  markers: readonly Marker[];
  projection: Projection;
  /** Called with the markers of a cluster that was clicked. */
  onOpen: (markers: Marker[]) => void;
}

function ClusterDisc({
  cluster: { left, top, members },
  onOpen,
}: { cluster: Cluster<Marker> } & Pick<MapMarkersProps, "onOpen">) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button
    <g
      role="button"
      tabIndex={-1}
      aria-label={`${members.length} markers near ${formatPosition(members[0].position)}`}
      transform={`translate(${left} ${top})`}
      className="cursor-pointer outline-none"
      onClick={(event) => {
        event.stopPropagation();
        onOpen(members);
      }}
    >
      <circle r={CLUSTER_PX / 2 - 1} className="fill-surface stroke-muted" />
      <text textAnchor="middle" dy="0.35em" className="fill-ink font-medium text-[9px] tabular-nums">
        {members.length > 99 ? "99+" : members.length}
      </text>
    </g>
  );
}

/** The markers, and the areas' names, which make way for them. */
export function MapMarkers({ areas, markers, projection, onOpen }: MapMarkersProps) {
  const clusters = clusterMarkers(markers, projection);
  const names = placeLabels(areas, projection, clusters).map((label) => <AreaName key={label.area.id} {...label} />);
  const shapes = clusters.map((cluster) => {
    const { id, kind, label, href } = cluster.members[0];
    if (cluster.members.length > 1) return <ClusterDisc key={id} {...{ cluster, onOpen }} />;
    const shape = (
      <g key={id} transform={`translate(${cluster.left} ${cluster.top})`}>
        <title>{label}</title>
        {SHAPES[kind]}
      </g>
    );
    if (!href) return shape;
    // Out of the tab order: there may be thousands, and the lists reach the same pages by keyboard.
    return (
      <Link key={id} href={href} tabIndex={-1} aria-label={label}>
        {shape}
      </Link>
    );
  });
  return (
    <>
      {names}
      {shapes}
    </>
  );
}

/** A marker's shape, for a legend. */
export function MarkerIcon({ kind }: { kind: MarkerKind }) {
  return (
    <svg viewBox="-7 -7 14 14" aria-hidden="true" className="size-3.5 shrink-0">
      {SHAPES[kind]}
    </svg>
  );
}
