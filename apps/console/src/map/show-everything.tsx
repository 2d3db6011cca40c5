"use client";

import { useMutation } from "@tanstack/react-query";
import { Scan } from "lucide-react";
import { api, describeFailure } from "../ui/api";
import { Button } from "../ui/button";
import { type MapView, viewOfAll } from "../ui/map-view";

/** Moves a map to take in all that is on a layer, however far from the areas it lies. */
export function ShowEverything({ layer, onView }: { layer: string | null; onView: (view: MapView | null) => void }) {
  const find = useMutation({
    mutationFn: () => api.map.extent.query({ layer }),
    onSuccess: (bounds) => onView(bounds && viewOfAll([{ bounds }], Number.POSITIVE_INFINITY)),
  });
  return (
    <>
      <Button onClick={() => find.mutate()}>
        <Scan />
        Show everything
      </Button>
      {find.error && <span className="text-bad">{describeFailure(find.error).message}</span>}
    </>
  );
}
