"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { LIVE_LIST, trpc } from "../frame/api";
import type { Outputs } from "../server/root";
import { formatPosition } from "../ui/format";
import { hrefOf } from "../ui/links";
import type { Marker } from "../ui/map-layers";
import type { Bounds } from "../ui/map-view";

export const LAYERS = ["gravestones", "piles", "nodes"] as const;
export type Layer = (typeof LAYERS)[number];

function toMarkers({ gravestones, piles, nodes }: Outputs["map"]["markers"]): Record<Layer, Marker[]> {
  return {
    gravestones: gravestones.rows.map(({ gravestoneId, playerName, position }) => ({
      id: `gravestone ${gravestoneId}`,
      kind: "gravestone",
      position,
      label: `${playerName}'s gravestone`,
      href: hrefOf("gravestone", gravestoneId),
    })),
    piles: piles.rows.map((pile) => ({
      id: `pile ${pile.tileKey}`,
      kind: "pile",
      position: pile,
      label: `Pile at ${formatPosition(pile)}`,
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
export function useMarkers(layers: readonly Layer[]) {
  const [bounds, onBounds] = useState<Bounds>();
  const query = useQuery(trpc.map.markers.queryOptions(bounds ?? skipToken, LIVE_LIST));
  const byLayer = query.data && toMarkers(query.data);
  // The last is drawn on top.
  const markers = LAYERS.toReversed().flatMap((layer) => (byLayer && layers.includes(layer) ? byLayer[layer] : []));
  return { query, markers, onBounds };
}
