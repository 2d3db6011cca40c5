// Apart from links.tsx, whose exports only a browser can call.
import { worldHref } from "./world-paths";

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
export const fromSegment = (segment: string) => segment.replace(/^~(~*\.\.?)$/, "$1");

/** Where a record's page is. Ids are any text, so pages read theirs back with `useIdParam`. */
export const hrefOf = (kind: IdKind, id: string, worldId?: string) =>
  worldHref(worldId, PATHS[kind] + encodeURIComponent(kind === "node" ? id : toSegment(id)));
