"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Outputs } from "../ui/api";
import { LIVE_LIST, trpc } from "../ui/api";
import { formatPosition } from "../ui/format";
import { hrefOf } from "../ui/links";
import type { Marker } from "../ui/map-drawing";
import type { Bounds } from "../ui/map-view";

export const MARKER_GROUPS = ["gravestones", "piles", "nodes"] as const;
export type MarkerGroup = (typeof MARKER_GROUPS)[number];

function toMarkers({ gravestones, piles, nodes }: Outputs["map"]["markers"]): Record<MarkerGroup, Marker[]> {
  return {
    gravestones: gravestones.rows.map(({ gravestoneId, playerName, position, test }) => ({
      id: `gravestone ${gravestoneId}`,
      kind: "gravestone",
      position,
      label: `${playerName}'s gravestone${test ? " (test)" : ""}`,
      href: hrefOf("gravestone", gravestoneId),
    })),
    piles: piles.rows.map((pile) => ({
      id: `pile ${pile.tileKey}`,
      kind: "pile",
      position: pile.position,
      label: `Pile at ${formatPosition(pile.position)}`,
      href: hrefOf("pile", pile.tileKey),
    })),
    nodes: nodes.rows.map(({ nodeId, name, depleted, position }) => ({
      id: `node ${nodeId}`,
      kind: depleted ? "depleted" : "node",
      position,
      label: depleted ? `${name}, depleted` : name,
      href: hrefOf("node", nodeId),
    })),
  };
}

/** What is now in the part of the world that a map shows. Give the map `markers` and `onBounds`. */
export function useMarkers(groups: readonly MarkerGroup[], layer: string | null) {
  const [bounds, onBounds] = useState<Bounds>();
  const query = useQuery(
    trpc.map.markers.queryOptions(bounds ? { ...bounds, layer: layer ?? undefined } : skipToken, LIVE_LIST),
  );
  const byGroup = query.data && toMarkers(query.data);
  const markers = MARKER_GROUPS.flatMap((group) => (byGroup && groups.includes(group) ? byGroup[group] : []));
  return { query, markers, onBounds };
}
