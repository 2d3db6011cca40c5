"use client";

import { useQuery } from "@tanstack/react-query";
import { trpc } from "../ui/api";

const REFRESH_MS = 10_000;

/** Chooses a floor or an instance. Null is no layer. A world that has no layers gets no picker. */
export function LayerPicker({ layer, onChange }: { layer: string | null; onChange: (layer: string | null) => void }) {
  const { data } = useQuery(trpc.map.layers.queryOptions(undefined, { refetchInterval: REFRESH_MS }));
  // A link may name a layer that has since emptied.
  const layers = [...new Set([...(data?.rows ?? []), ...(layer === null ? [] : [layer])])];
  if (layers.length === 0) return null;
  return (
    <select
      aria-label="Layer"
      className="input max-w-52"
      value={layer ?? ""}
      onChange={(event) => onChange(event.target.value || null)}
    >
      <option value="">No layer</option>
      {layers.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
      {data?.more && <option disabled>There are more: open one from a player's position</option>}
    </select>
  );
}
