"use client";

import { parseTileKey } from "@sexton/protocol";
import NextLink from "next/link";
import { useParams, useRouter } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";
import { formatPosition } from "./format";
import { fromSegment, hrefOf, type IdKind } from "./record-paths";
import { useFleet } from "./status";
import { splitWorld, worldHref } from "./world-paths";
import { usePageWorldId, useWorldId } from "./worlds";

export { hrefOf, type IdKind };

/** Gives a function that puts a bare address in the world at hand, or in `world`. Null leaves it bare. */
export function useWorldHref(): (href: string, world?: string | null) => string {
  const [atHand, pageWorldId, { hasWorldsFile, worldIds }] = [useWorldId(), usePageWorldId(), useFleet()];
  return (href, world = atHand) => {
    const placed = worldHref(world ?? undefined, href);
    const { worldId, rest } = splitWorld(placed);
    // A console with no worlds file has no need to name its world.
    return !hasWorldsFile && pageWorldId === undefined && worldId === worldIds[0] ? rest : placed;
  };
}

/** Gives a function that opens a page, as a `Link` would. */
export function useGo(): (href: string, world?: string | null) => void {
  const [router, hrefIn, pageWorldId] = [useRouter(), useWorldHref(), usePageWorldId()];
  return (href, world) => {
    const placed = hrefIn(href, world);
    if (splitWorld(placed).worldId === pageWorldId) router.push(placed);
    else location.assign(placed);
  };
}

type LinkProps = Omit<ComponentProps<typeof NextLink>, "href"> & { href: string; world?: string | null };

/** A link that stays in the world at hand, unless it names another. That one is loaded as a new document. */
export function Link({ href, world, prefetch = false, ...props }: LinkProps) {
  const placed = useWorldHref()(href, world);
  const staysHere = splitWorld(placed).worldId === usePageWorldId();
  return staysHere ? <NextLink href={placed} prefetch={prefetch} {...props} /> : <a href={placed} {...props} />;
}

interface IdLinkProps {
  kind: IdKind;
  id: string;
  world?: string;
  children?: ReactNode;
}

/** A link to a record, shown as its id unless it is given a name. */
export function IdLink({ kind, id, world, children }: IdLinkProps) {
  return (
    <Link href={hrefOf(kind, id)} world={world} title={children ? id : undefined} className="link">
      <bdi>{children ?? id}</bdi>
    </Link>
  );
}

/** The `[id]` of the page's path, which Next hands over still percent-encoded. */
export function useIdParam(): string {
  return fromSegment(decodeURIComponent(useParams<{ id: string }>().id));
}

export function formatTile(tileKey: string): string {
  const tile = parseTileKey(tileKey);
  return tile ? formatPosition(tile) : tileKey;
}

export function TileLink({ tileKey }: { tileKey: string }) {
  return (
    <IdLink kind="pile" id={tileKey}>
      <span className="wrap-anywhere inline-block underline decoration-inherit">{formatTile(tileKey)}</span>
    </IdLink>
  );
}
