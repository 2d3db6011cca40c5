"use client";

import { useQuery } from "@tanstack/react-query";
import { Maximize, Minus, Plus } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
  useCallback,
  useEffect,
  useRef,
  useState,
} from "react";
import { trpc } from "../frame/api";
import { Button } from "./button";
import { MapAreas, MapGrid, MapMarkers, type Marker } from "./map-layers";
import { type Bounds, type MapView, project, type Spot, viewAround, viewOfAll, zoomed } from "./map-view";

interface ZoneMapProps {
  label: string;
  markers?: readonly Marker[];
  /** Starts close in on this spot. Otherwise the whole world is shown. */
  around?: Spot;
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

function useSize() {
  const [size, setSize] = useState<{ width: number; height: number }>();
  const ref = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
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

/** The world's zones with markers on them. Drag or use the arrow keys to pan. */
export function ZoneMap(props: ZoneMapProps) {
  const { label, markers = [], around, onPick, viewState, onBounds, className = "h-72" } = props;
  const { data: areas = [] } = useQuery(trpc.world.areas.queryOptions(undefined, { staleTime: 60_000 }));
  const ownViewState = useState<MapView | null>(null);
  const [chosen, setView] = viewState ?? ownViewState;
  const [frameRef, size] = useSize();

  const view = chosen ?? (around ? viewAround(around, CLOSE_SPAN) : viewOfAll(areas));
  const projection = project(view, size?.width || 1, size?.height || 1);
  const pan = (dx: number, dy: number) =>
    setView({ ...view, x: view.x + dx / projection.pixelsPerTile, z: view.z + dy / projection.pixelsPerTile });
  const drag = useDrag((dx, dy) => pan(-dx, -dy));
  useReportBounds(projection.bounds, size && onBounds);

  function pick(event: MouseEvent) {
    const box = event.currentTarget.getBoundingClientRect();
    const { x, z } = projection.spotAt(event.clientX - box.left, event.clientY - box.top);
    onPick?.({ x: Math.floor(x) + 0.5, z: Math.floor(z) + 0.5 });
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
          aria-label={label}
          className={`absolute size-full touch-pan-y select-none outline-none ${onPick ? "cursor-crosshair" : "cursor-grab"}`}
          onClick={pick}
          onKeyDown={panByKey}
          tabIndex={-1}
          {...drag}
        >
          <MapGrid projection={projection} />
          <MapAreas areas={areas} projection={projection} />
          <MapMarkers markers={markers} projection={projection} />
        </svg>
      )}
      <fieldset
        aria-label="Map view. Arrow keys pan."
        onKeyDown={panByKey}
        className="absolute right-2 bottom-6 flex flex-col gap-1"
      >
        <Button size="small" aria-label="Zoom in" onClick={() => setView(zoomed(view, 2))}>
          <Plus />
        </Button>
        <Button size="small" aria-label="Zoom out" onClick={() => setView(zoomed(view, 0.5))}>
          <Minus />
        </Button>
        <Button size="small" aria-label="Reset the view" onClick={() => setView(null)}>
          <Maximize />
        </Button>
      </fieldset>
    </figure>
  );
}
