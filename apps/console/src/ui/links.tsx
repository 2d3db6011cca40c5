import Link from "next/link";
import type { ReactNode } from "react";
import { toSegment } from "./path-segment";

const PATHS = {
  player: "/players/",
  death: "/deaths/",
  lock: "/locks/",
  gravestone: "/gravestones/",
  pile: "/piles/",
  request: "/approvals/",
  incident: "/incidents/",
  node: "/resources?node=",
};
export type IdKind = keyof typeof PATHS;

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
