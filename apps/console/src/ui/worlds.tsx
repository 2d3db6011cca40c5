"use client";

import { createContext, type ReactNode, use } from "react";
import { Badge } from "./badge";
import { Notice } from "./notice";
import { useFleet } from "./status";

const PageWorldContext = createContext<string | undefined>(undefined);
const WorldIdContext = createContext<string | undefined>(undefined);

/** Names the world in the address that this document was loaded from. */
export function PageWorld({ id, children }: { id: string | undefined; children: ReactNode }) {
  return (
    <PageWorldContext value={id}>
      <InWorld id={id}>{children}</InWorld>
    </PageWorldContext>
  );
}

export const usePageWorldId = () => use(PageWorldContext);

/** Makes every link inside lead to that world. Calls are not redirected: those take `apiOf` or `trpcOf`. */
export function InWorld({ id, children }: { id: string | undefined; children: ReactNode }) {
  return <WorldIdContext value={id}>{children}</WorldIdContext>;
}

/** The world of the nearest `InWorld`, or else the one in the page's address. */
export const useWorldId = () => use(WorldIdContext);

/** The ids of the worlds that the member may see, in the order of the worlds file. */
export const useWorlds = () => useFleet().worldIds;

export const useHasWorldsFile = () => useFleet().hasWorldsFile;

/** Says which world a row is from, on a console where that could be in doubt. */
export function WorldBadge({ id }: { id: string }) {
  return useHasWorldsFile() ? <Badge>{id}</Badge> : null;
}

/** Says which worlds a result lacks, and why. */
export function MissingWorlds({ missing }: { missing: { worldId: string; problem: string }[] }) {
  if (missing.length === 0) return null;
  return (
    <Notice tone="warn">
      <p className="font-medium">This leaves out {missing.map(({ worldId }) => worldId).join(", ")}.</p>
      <ul>
        {missing.map(({ worldId, problem }) => (
          <li key={worldId}>{problem}</li>
        ))}
      </ul>
    </Notice>
  );
}
