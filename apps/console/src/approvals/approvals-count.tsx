"use client";

import { useQuery } from "@tanstack/react-query";
import { LIVE, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { formatNumber } from "../ui/format";

/** The number of waiting approvals, at the end of their sidebar entry. */
export function ApprovalsCount() {
  const { data: count } = useQuery(trpc.approvals.count.queryOptions(undefined, LIVE));
  if (!count) return null;
  return (
    <Badge tone="accent">
      <span className="tabular-nums">{formatNumber(count)}</span>
      <span className="sr-only"> waiting</span>
    </Badge>
  );
}
