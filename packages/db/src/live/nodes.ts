import { PAGE_ROWS, type Page, toPage } from "@sexton/protocol";
import type { ResourceNode } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, count, eq, gt, isNotNull, isNull, sql } from "drizzle-orm";
import { nodes } from "../schema/index.ts";
import { toNode } from "../world/records.ts";
import { type Region, within } from "./within.ts";

export interface NodeQuery extends Region {
  nodeId?: string;
  resourceId?: string;
  state?: "available" | "depleted";
  cursor?: string;
}

const IN_STATE = { available: isNull(nodes.respawnTick), depleted: isNotNull(nodes.respawnTick) };
const rowid = sql<number>`${nodes}.rowid`;

/** In the order in which they were placed, which no depletion changes. */
export function listNodes(db: Db, query: NodeQuery, size = PAGE_ROWS): Page<ResourceNode> & { total: number } {
  const { nodeId, resourceId, state, cursor } = query;
  const matching = and(
    nodeId === undefined ? undefined : eq(nodes.nodeId, nodeId),
    resourceId === undefined ? undefined : eq(nodes.resourceId, resourceId),
    state && IN_STATE[state],
    within(nodes, query),
  );
  const rows = db
    .select({ rowid, nodes })
    .from(nodes)
    .where(and(matching, gt(rowid, Number(cursor ?? 0))))
    .orderBy(rowid)
    .limit(size + 1)
    .all();
  const page = toPage(rows, size, (last) => last.rowid);
  const total = db.select({ total: count() }).from(nodes).where(matching).get()?.total ?? 0;
  return { ...page, rows: page.rows.map((row) => toNode(row.nodes)), total };
}
