"use client";

import { ZONE_TYPES } from "@sexton/protocol";
import { parseAsArrayOf, parseAsStringLiteral, throttle, useQueryState } from "nuqs";
import { describeFailure } from "../ui/api";
import { ZoneBadge } from "../ui/badge";
import { FilterBar } from "../ui/filters";
import { formatNumber } from "../ui/format";
import { Link } from "../ui/links";
import { MarkerIcon } from "../ui/map-drawing";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";
import { ZoneMap } from "../ui/zone-map";
import { LayerPicker } from "./layer-picker";
import { ShowEverything } from "./show-everything";
import { MARKER_GROUPS, type MarkerGroup, useMarkers } from "./use-markers";
import { parseAsView } from "./view-in-url";

const GROUP_LOOKS = {
  gravestones: { label: "Gravestones", kind: "gravestone" },
  piles: { label: "Piles", kind: "pile" },
  nodes: { label: "Resources", kind: "node" },
} as const;

export function MapPage() {
  const [view, setView] = useQueryState("view", parseAsView.withOptions({ limitUrlUpdates: throttle(400) }));
  const [hidden, setHidden] = useQueryState(
    "hide",
    parseAsArrayOf(parseAsStringLiteral(MARKER_GROUPS)).withDefault([]),
  );
  const [layer, setLayer] = useQueryState("layer");
  const shown = MARKER_GROUPS.filter((group) => !hidden.includes(group));
  const { query, markers, onBounds } = useMarkers(shown, layer);
  const toggle = (group: MarkerGroup) =>
    setHidden(hidden.includes(group) ? hidden.filter((other) => other !== group) : [...hidden, group]);

  return (
    <Page
      title="Map"
      description="What is where, right now. Drag to pan, scroll to zoom, and click a marker to open it."
    >
      <FilterBar>
        <LayerPicker layer={layer} onChange={setLayer} />
        {MARKER_GROUPS.map((group) => {
          const found = query.data?.[group];
          return (
            <label key={group} className="input flex cursor-pointer items-center gap-2">
              <input type="checkbox" checked={shown.includes(group)} onChange={() => toggle(group)} />
              <MarkerIcon kind={GROUP_LOOKS[group].kind} />
              {GROUP_LOOKS[group].label}
              <span className="min-w-4 text-muted tabular-nums">
                {found && `${formatNumber(found.rows.length)}${found.more ? "+" : ""}`}
              </span>
            </label>
          );
        })}
        <ShowEverything layer={layer} onView={setView} />
        {shown.some((group) => query.data?.[group].more) && (
          <span className="text-warn">There are more than are drawn. Zoom in to see them all.</span>
        )}
      </FilterBar>
      {query.error && <Notice tone="warn">{describeFailure(query.error).message}</Notice>}
      <div className="card overflow-hidden">
        <ZoneMap
          label="World map"
          markers={markers}
          layer={layer}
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
          <span className="ml-auto">
            Unmapped land is wilderness.{" "}
            <Link href="/piles?land=unmapped" className="link">
              List its piles
            </Link>
          </span>
        </div>
      </div>
    </Page>
  );
}
