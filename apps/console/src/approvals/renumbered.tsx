"use client";

import { useQuery } from "@tanstack/react-query";
import { trpc } from "../ui/api";
import { IdLink } from "../ui/links";
import { Notice } from "../ui/notice";

/** For whoever follows a link or a ticket from before the world's staff file was imported. */
export function Renumbered({ kind, id }: { kind: "request" | "incident"; id: string }) {
  const { data: now } = useQuery(trpc.approvals.renumbered.queryOptions({ kind, id }));
  if (!now) return null;
  return (
    <Notice tone="warn">
      What was {kind} {id} in this world's own console is now{" "}
      <span className="underline">
        <IdLink kind={kind} id={String(now)}>
          {kind} {now}
        </IdLink>
      </span>
      .
    </Notice>
  );
}
