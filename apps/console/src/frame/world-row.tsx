"use client";

import { useQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { type Outputs, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { formatNumber } from "../ui/format";
import { useFleet } from "../ui/status";

type Health = Outputs["world"]["all"][number];
type WorldHealth = Pick<Health, "worldId"> & Partial<Health>;

const POLL_MS = 3000;

/** The member's worlds, each with its health once that is known. The list itself waits for none of them. */
export function useWorldsHealth(): WorldHealth[] {
  const { worldIds, hasWorldsFile } = useFleet();
  const options = { refetchInterval: POLL_MS, enabled: hasWorldsFile };
  const { data, isError } = useQuery(trpc.world.all.queryOptions(undefined, options));
  const known = isError ? undefined : data;
  return worldIds.map((worldId) => known?.find((world) => world.worldId === worldId) ?? { worldId });
}

export function troubleOf({ fault, isBalanced }: WorldHealth): string | undefined {
  return fault?.state ?? (isBalanced === false ? "Unbalanced" : undefined);
}

/** A link to a world, which says how it is. */
export function WorldRow({ world, ...link }: { world: WorldHealth } & ComponentProps<"a">) {
  const { worldId, tick, fault, otherVersion } = world;
  const trouble = troubleOf(world);
  const dot = trouble ? "bg-bad" : fault === null ? "bg-good" : "bg-line";
  return (
    <a
      {...link}
      title={fault?.title}
      className="menu-item h-auto min-h-8 py-1 hover:bg-hover aria-[current]:font-semibold"
    >
      <span aria-hidden className={`size-2 shrink-0 rounded-full ${dot}`} />
      <span className="wrap-anywhere min-w-0 flex-1">{worldId}</span>
      {otherVersion && <Badge>Sexton {otherVersion}</Badge>}
      {trouble ? (
        <Badge tone="bad">{trouble}</Badge>
      ) : (
        typeof tick === "number" && (
          <span className="font-normal text-muted text-xs tabular-nums">tick {formatNumber(tick)}</span>
        )
      )}
    </a>
  );
}
