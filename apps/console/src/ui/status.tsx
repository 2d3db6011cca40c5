"use client";

import { useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect, useRef } from "react";
import { can, type Permission } from "../server/permissions";
import type { Outputs } from "./api";
import { queryClient, trpc } from "./api";

export type Status = Outputs["world"]["status"];

const MemberContext = createContext<Status["member"] | null>(null);
const FleetContext = createContext<Status["fleet"]>({
  hasWorldsFile: false,
  worldIds: [],
  hasSeveral: false,
  versions: null,
});
const WorldContext = createContext<Status["world"]>(null);

/** Any answer may hold names, values or areas from the manifests, so all are asked for again when those change. */
function useRefetchOnReload(catalogId: number | undefined): void {
  const known = useRef(catalogId);
  useEffect(() => {
    if (known.current !== catalogId) void queryClient.invalidateQueries();
    known.current = catalogId;
  }, [catalogId]);
}

/** Asks each second who is signed in and what tick it is. They are apart so that only clocks render each tick. */
export function StatusProvider({ initial, children }: { initial: Status; children: ReactNode }) {
  const { data = initial } = useQuery(trpc.world.status.queryOptions(undefined, { refetchInterval: 1000 }));
  useRefetchOnReload(data.world?.catalogId);
  return (
    <MemberContext value={data.member}>
      <FleetContext value={data.fleet}>
        <WorldContext value={data.world}>{children}</WorldContext>
      </FleetContext>
    </MemberContext>
  );
}

/** The world's latest durable tick. Null until the worker has first run, and on a page about several worlds. */
export const useWorld = () => use(WorldContext);

export const useFleet = () => use(FleetContext);

export function useMember(): Status["member"] {
  const member = use(MemberContext);
  if (!member) throw new Error("useMember needs a StatusProvider above it");
  return member;
}

export const useCan = (permission: Permission) => can(useMember().role, permission);
