"use client";

import { useQuery } from "@tanstack/react-query";
import { Maximize, Minus, Plus } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from "react";
import { trpc } from "./api";
import { Button } from "./button";
import { MapAreas, MapEdge, MapGrid, MapMarkers, type Marker } from "./map-drawing";
import {
  type Bounds,
  clampTo,
  type MapView,
  project,
  type Spot,
  viewAround,
  viewOfAll,
  zoomed,
  zoomedAt,
} from "./map-view";
import { MarkerList } from "./marker-list";
import { useSize } from "./use-size";

interface ZoneMapProps {
  label: string;
  markers?: readonly Marker[];
  /** Starts close in on this spot. Otherwise the whole world is shown. */
  around?: Spot;
  /** Whose areas to draw, with those that cover every layer. By default that of `around`. */
  layer?: string | null;
  /** Called with the centre of the tile that was clicked. Offer a way by keyboard beside it. */
  onPick?: (spot: Spot) => void;
  /** For a page that keeps the view itself, such as in its URL. Null is the starting view. */
  viewState?: [MapView | null, (view: MapView | null) => void];
  /** Told what part of the world is showing, once the view comes to rest. */
  onBounds?: (bounds: Bounds) => void;
  /** Sets the height. */
  className?: string;
}

const CLOSE_SPAN = 90;
const DRAG_THRESHOLD_PX = 4;
const REST_MS = 150;
const KEY_STEP_PX = 60;
const KEY_DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** A wheel's notch is about 100 px, or 3 lines. */
const WHEEL_PX_PER_DOUBLING = 250;
const WHEEL_LINE_PX = 33;

/** React's own wheel listener is passive, and so can't keep the page from scrolling too. */
function useWheel(element: SVGElement | null, onWheel: (event: WheelEvent, box: DOMRect) => void) {
  const handle = useEffectEvent(onWheel);
  useEffect(() => {
    if (!element) return;
    const listener = (event: WheelEvent) => {
      event.preventDefault();
      handle(event, element.getBoundingClientRect());
    };
    element.addEventListener("wheel", listener, { passive: false });
    return () => element.removeEventListener("wheel", listener);
  }, [element]);
}

/** Pointer handlers that report each step of a drag in pixels, and swallow the click that would end it. */
function useDrag(onDrag: (dx: number, dy: number) => void) {
  const last = useRef({ x: 0, y: 0, dragging: false });
  return {
    onPointerDown(event: PointerEvent) {
      last.current = { x: event.clientX, y: event.clientY, dragging: false };
    },
    onPointerMove(event: PointerEvent) {
      const [dx, dy] = [event.clientX - last.current.x, event.clientY - last.current.y];
      if (event.buttons !== 1 || (!last.current.dragging && Math.hypot(dx, dy) < DRAG_THRESHOLD_PX)) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      last.current = { x: event.clientX, y: event.clientY, dragging: true };
      onDrag(dx, dy);
    },
    onClickCapture(event: MouseEvent) {
      if (last.current.dragging) event.stopPropagation();
    },
  };
}

function useReportBounds({ minX, maxX, minZ, maxZ }: Bounds, report: ((bounds: Bounds) => void) | undefined) {
  useEffect(() => {
    const timer = setTimeout(() => report?.({ minX, maxX, minZ, maxZ }), REST_MS);
    return () => clearTimeout(timer);
  }, [minX, maxX, minZ, maxZ, report]);
}

/** The world's zones with markers on them. Drag or use the arrow keys to pan, and the wheel or the buttons to zoom. */
export function ZoneMap(props: ZoneMapProps) {
  const { label, markers = [], around, layer = around?.layer, onPick, viewState, onBounds, className = "h-72" } = props;
  const { data: map } = useQuery(trpc.world.map.queryOptions(undefined, { staleTime: 60_000 }));
  const areas = map?.areas.filter((area) => area.layer === undefined || area.layer === layer) ?? [];
  const worldBounds = map?.worldBounds ?? Number.POSITIVE_INFINITY;
  const inWorld = (x: number, z: number) => ({ x: clampTo(worldBounds, x), z: clampTo(worldBounds, z) });
  const ownViewState = useState<MapView | null>(null);
  const [chosen, setView] = viewState ?? ownViewState;
  const [frameRef, size] = useSize();
  const [drawing, setDrawing] = useState<SVGElement | null>(null);
  const [listed, setListed] = useState<Marker[] | null>(null);

  const view = chosen ?? (around ? viewAround(around, CLOSE_SPAN) : viewOfAll(areas, worldBounds));
  const projection = project(view, size?.width || 1, size?.height || 1);
  const pan = (dx: number, dy: number) =>
    setView({ ...view, ...inWorld(view.x + dx / projection.pixelsPerTile, view.z + dy / projection.pixelsPerTile) });
  const drag = useDrag((dx, dy) => pan(-dx, -dy));
  useReportBounds(projection.bounds, size && onBounds);
  useWheel(drawing, ({ clientX, clientY, deltaY, deltaMode }, box) => {
    const turnedPx = deltaMode === WheelEvent.DOM_DELTA_PIXEL ? deltaY : deltaY * WHEEL_LINE_PX;
    const spot = projection.spotAt(clientX - box.left, clientY - box.top);
    setView(zoomedAt(view, spot, 2 ** (-turnedPx / WHEEL_PX_PER_DOUBLING), worldBounds));
  });

  function pick(event: MouseEvent) {
    setListed(null);
    const box = event.currentTarget.getBoundingClientRect();
    const { x, z } = projection.spotAt(event.clientX - box.left, event.clientY - box.top);
    onPick?.(inWorld(Math.floor(x) + 0.5, Math.floor(z) + 0.5));
  }

  function panByKey(event: KeyboardEvent) {
    const direction = KEY_DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    pan(direction[0] * KEY_STEP_PX, direction[1] * KEY_STEP_PX);
  }

  return (
    <figure ref={frameRef} className={`relative overflow-hidden bg-subtle ${className}`}>
      {size && (
        <svg
          ref={setDrawing}
          aria-label={label}
          className={`absolute size-full touch-pan-y select-none outline-none ${onPick ? "cursor-crosshair" : "cursor-grab"}`}
          onClick={pick}
          onKeyDown={panByKey}
          tabIndex={-1}
          {...drag}
        >
          <MapGrid projection={projection} />
          <MapAreas areas={areas} projection={projection} />
          <MapEdge worldBounds={worldBounds} projection={projection} />
          <MapMarkers areas={areas} markers={markers} projection={projection} onOpen={setListed} />
        </svg>
      )}
      {listed && <MarkerList markers={listed} onClose={() => setListed(null)} />}
      <fieldset
        aria-label="Map view. Arrow keys pan."
        onKeyDown={panByKey}
        className="absolute right-2 bottom-6 flex flex-col gap-1"
      >
        <Button size="small" aria-label="Zoom in" onClick={() => setView(zoomed(view, 2, worldBounds))}>
          <Plus />
        </Button>
        <Button size="small" aria-label="Zoom out" onClick={() => setView(zoomed(view, 0.5, worldBounds))}>
          <Minus />
        </Button>
        <Button size="small" aria-label="Reset the view" onClick={() => setView(null)}>
          <Maximize />
        </Button>
      </fieldset>
    </figure>
  );
}
