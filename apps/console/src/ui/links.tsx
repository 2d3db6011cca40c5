"use client";

import { parseTileKey } from "@sexton/protocol";
import Link from "next/link";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { formatPosition } from "./format";

const PATHS = {
  player: "/players/",
  death: "/deaths/",
  lock: "/locks/",
  gravestone: "/gravestones/",
  pile: "/piles/",
  request: "/approvals/",
  incident: "/incidents/",
  transaction: "/ledger/",
  item: "/items/",
  unit: "/units/",
  node: "/resources?node=",
};
export type IdKind = keyof typeof PATHS;

// Browsers fold `.` and `..` out of a path, even percent-encoded. So those ids gain a `~`, as do any that could be
// taken for one that has.
const toSegment = (id: string) => id.replace(/^~*\.\.?$/, "~$&");
const fromSegment = (segment: string) => segment.replace(/^~(~*\.\.?)$/, "$1");

/** Where a record's page is. Ids are any text, so pages read theirs back with `useIdParam`. */
export const hrefOf = (kind: IdKind, id: string) =>
  PATHS[kind] + encodeURIComponent(kind === "node" ? id : toSegment(id));

/** A link to a record, shown as its id unless it is given a name. */
export function IdLink({ kind, id, children }: { kind: IdKind; id: string; children?: ReactNode }) {
  return (
    <Link href={hrefOf(kind, id)} prefetch={false} title={children ? id : undefined} className="link">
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
