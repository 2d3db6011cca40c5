import type { Area, ZoneType } from "@sexton/sim";
import Link from "next/link";
import { ZONE_NAMES } from "./format";
import { gridLines, type Projection, type Spot } from "./map-view";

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

const ZONE_COLOURS: Record<ZoneType, string> = {
  SAFE_AREA: "text-good",
  WILDERNESS: "text-bad",
  DUEL_ARENA: "text-warn",
};
const LETTER_PX = 6.2;

/** `areas` come smallest first, and are drawn largest first so that the one that decides a zone is on top. */
export function MapAreas({ areas, projection }: { areas: readonly Area[]; projection: Projection }) {
  const { left, top } = projection;
  return areas.toReversed().map(({ id, name, zoneType, bounds }) => {
    const [x, y] = [left(bounds.minX), top(bounds.minZ)];
    const [right, bottom] = [left(bounds.maxX), top(bounds.maxZ)];
    const [labelX, labelY] = [Math.max(x, 28) + 6, Math.max(y, 0) + 15];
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
        {Math.min(right, left(projection.bounds.maxX)) - labelX > name.length * LETTER_PX && bottom - labelY > 6 && (
          <text x={labelX} y={labelY} className="pointer-events-none font-medium text-[11px]">
            {name}
          </text>
        )}
      </g>
    );
  });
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

export function MapMarkers({ markers, projection }: { markers: readonly Marker[]; projection: Projection }) {
  return markers.map(({ id, kind, position, label, href }) => {
    const shape = (
      <g key={id} transform={`translate(${projection.left(position.x)} ${projection.top(position.z)})`}>
        <title>{label}</title>
        {SHAPES[kind]}
      </g>
    );
    if (!href) return shape;
    // Out of the tab order: there may be thousands, and the lists reach the same pages by keyboard.
    return (
      <Link key={id} href={href} prefetch={false} tabIndex={-1} aria-label={label}>
        {shape}
      </Link>
    );
  });
}

/** A marker's shape, for a legend. */
export function MarkerIcon({ kind }: { kind: MarkerKind }) {
  return (
    <svg viewBox="-7 -7 14 14" aria-hidden="true" className="size-3.5">
      {SHAPES[kind]}
    </svg>
  );
}
