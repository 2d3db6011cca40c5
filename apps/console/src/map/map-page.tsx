"use client";

import { ZONE_TYPES } from "@sexton/sim";
import { parseAsArrayOf, parseAsStringLiteral, throttle, useQueryState } from "nuqs";
import { describeFailure } from "../frame/api";
import { ZoneBadge } from "../ui/badge";
import { FilterBar } from "../ui/filters";
import { formatNumber } from "../ui/format";
import { MarkerIcon } from "../ui/map-layers";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";
import { ZoneMap } from "../ui/zone-map";
import { LAYERS, type Layer, useMarkers } from "./use-markers";
import { parseAsView } from "./view-in-url";

const LAYER_LOOKS = {
  gravestones: { label: "Gravestones", kind: "gravestone" },
  piles: { label: "Piles", kind: "pile" },
  nodes: { label: "Resources", kind: "node" },
} as const;

export function MapPage() {
  const [view, setView] = useQueryState("view", parseAsView.withOptions({ limitUrlUpdates: throttle(400) }));
  const [hidden, setHidden] = useQueryState("hide", parseAsArrayOf(parseAsStringLiteral(LAYERS)).withDefault([]));
  const shown = LAYERS.filter((layer) => !hidden.includes(layer));
  const { query, markers, onBounds } = useMarkers(shown);
  const toggle = (layer: Layer) =>
    setHidden(hidden.includes(layer) ? hidden.filter((other) => other !== layer) : [...hidden, layer]);

  return (
    <Page title="Map" description="What is where, right now. Drag to pan, and click a marker to open it.">
      <FilterBar>
        {LAYERS.map((layer) => {
          const found = query.data?.[layer];
          return (
            <label key={layer} className="input flex cursor-pointer items-center gap-2">
              <input type="checkbox" checked={shown.includes(layer)} onChange={() => toggle(layer)} />
              <MarkerIcon kind={LAYER_LOOKS[layer].kind} />
              {LAYER_LOOKS[layer].label}
              <span className="min-w-4 text-muted tabular-nums">
                {found && `${formatNumber(found.rows.length)}${found.more ? "+" : ""}`}
              </span>
            </label>
          );
        })}
        {shown.some((layer) => query.data?.[layer].more) && (
          <span className="text-warn">There are more than are drawn. Zoom in to see them all.</span>
        )}
      </FilterBar>
      {query.error && <Notice tone="warn">{describeFailure(query.error).message}</Notice>}
      <div className="card overflow-hidden">
        <ZoneMap
          label="World map"
          markers={markers}
          viewState={[view, setView]}
          onBounds={onBounds}
          className="h-[calc(100dvh-15rem)] min-h-96"
        />
        <div className="flex flex-wrap items-center gap-x-5 gap-y-1 border-t px-4 py-2 text-muted text-xs">
          {ZONE_TYPES.map((zoneType) => (
            <ZoneBadge key={zoneType} zoneType={zoneType} />
          ))}
          <span className="flex items-center gap-1">
            <MarkerIcon kind="depleted" />
            Depleted resource
          </span>
          <span className="ml-auto">Unmapped land is wilderness.</span>
        </div>
      </div>
    </Page>
  );
}
