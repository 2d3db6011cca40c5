"use client";

import { useQuery } from "@tanstack/react-query";
import { Anchor } from "lucide-react";
import { useState } from "react";
import { type Outputs, trpc } from "../ui/api";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { formatNumber, plural } from "../ui/format";
import { Empty, QueryView } from "../ui/query-view";
import { TextToCopy } from "../ui/text-to-copy";
import { Time } from "../ui/time";
import { MissingWorlds } from "../ui/worlds";

type Head = Outputs["audit"]["heads"]["heads"][number];

function chainName({ kind, worldId, imported }: Head): string {
  if (kind === "world") return `World ${worldId}`;
  return imported ? `Staff log imported from ${worldId}` : "Staff log";
}

export function HeadsDialog() {
  const [open, setOpen] = useState(false);
  const description = (
    <>
      Save these where nobody who runs Sexton can change them. Later, <code>sexton verify --heads FILE</code> shows
      whether any row up to now was rewritten or removed.
    </>
  );
  const trigger = (
    <Button>
      <Anchor />
      Chain heads
    </Button>
  );
  return (
    <Dialog open={open} onOpenChange={setOpen} trigger={trigger} title="Chain heads" description={description} wide>
      <Heads />
    </Dialog>
  );
}

function Heads() {
  // Read once at each opening, so that what is copied is what was shown.
  const once = { gcTime: 0, staleTime: Number.POSITIVE_INFINITY, refetchInterval: false as const };
  const query = useQuery(trpc.audit.heads.queryOptions(undefined, once));
  return (
    <QueryView query={query}>
      {({ heads, missing }) => (
        <div className="flex flex-col gap-4">
          <MissingWorlds missing={missing} />
          {heads.length === 0 ? <Empty icon={Anchor} title="No heads to save yet" /> : <HeadList heads={heads} />}
        </div>
      )}
    </QueryView>
  );
}

function HeadList({ heads }: { heads: Head[] }) {
  const text = heads.map((head) => `${head.text}\n`).join("");
  return (
    <>
      <ul className="divide-y rounded-lg border">
        {heads.map((head) => (
          <li key={head.text} className="flex flex-wrap justify-between gap-x-4 px-3 py-2">
            <span className="wrap-anywhere font-medium">{chainName(head)}</span>
            <span className="text-muted">
              Row {formatNumber(head.row)}, <Time timeMs={head.timeMs} />
            </span>
          </li>
        ))}
      </ul>
      <TextToCopy label={plural(heads.length, "head")} text={text} rows={8} className="break-all font-mono" />
    </>
  );
}
