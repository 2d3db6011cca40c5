"use client";

import { totalValue } from "@sexton/sim";
import { useQuery } from "@tanstack/react-query";
import { LIVE, trpc } from "../ui/api";
import { formatNumber } from "../ui/format";
import { ItemSummary } from "../ui/item";
import { QueryView } from "../ui/query-view";
import { useCan } from "../ui/status";
import { kindOf, lostItems, takenItems } from "./plan";
import { Reclaim } from "./reclaim";
import { RequestLink, StateBadge } from "./request-cells";
import { RestoreDialog, type RestoreOptions } from "./restore-dialog";

/** What can be given back of a death, with the ways of doing and undoing that. */
export function RestorePanel({ deathId }: { deathId: string }) {
  const query = useQuery(trpc.approvals.restoreOptions.queryOptions({ deathId }, LIVE));
  return (
    <section aria-label="Restore" className="card overflow-hidden">
      <QueryView query={query}>{(options) => <Panel options={options} />}</QueryView>
    </section>
  );
}

function Panel({ options }: { options: RestoreOptions }) {
  const { death, openRequest, restores } = options;
  const canRestore = useCan("restore");
  const restorable = lostItems(death).length + takenItems(death).length > 0;
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3 px-4 py-3.5">
      <div className="flex min-w-0 flex-1 basis-72 flex-col gap-0.5">
        <Standing options={options} />
      </div>
      <div className="flex gap-2">
        {restores.length > 0 && openRequest === null && <Reclaim options={options} />}
        {canRestore && <RestoreDialog options={options} disabled={!restorable || openRequest !== null} />}
      </div>
    </div>
  );
}

function Standing({ options: { death, openRequest, restores, returnable } }: { options: RestoreOptions }) {
  if (openRequest) {
    const { id, state, requestedBy, value } = openRequest;
    return (
      <>
        <h2 className="flex items-center gap-2 font-semibold">
          A {kindOf(openRequest).toLowerCase()} worth {formatNumber(value)} is open <StateBadge state={state} />
        </h2>
        <p className="text-muted">
          <bdi>{requestedBy}</bdi> asked for it, as <RequestLink id={id}>request {id}</RequestLink>. Another can be made
          once that is settled.
        </p>
      </>
    );
  }
  const [lost, taken] = [lostItems(death), takenItems(death)];
  const restored = restores.flatMap(({ items }) => items);
  const worth = (items: typeof lost) => `worth ${formatNumber(totalValue(items))}`;
  const notes = [
    taken.length > 0 && `Other players took items ${worth(taken)}, of which copies can be minted with approval.`,
    returnable.some(({ items }) => items.length > 0) && "What they still hold can be taken back instead.",
    restored.length > 0 && `Items ${worth(restored)} have been restored.`,
    death.fates.some(({ cause }) => cause === "reclaimed") && "Some were reclaimed by staff after an earlier restore.",
  ].filter(Boolean);
  const settled = restored.length > 0 ? "Nothing else is lost" : "Nothing to restore";
  const none = taken.length > 0 ? "All that is missing was taken" : settled;
  const fallback = lost.length > 0 ? <ItemSummary items={lost} most={3} /> : "The player lost nothing to this death.";
  return (
    <>
      <h2 className="font-semibold">{lost.length > 0 ? `Items ${worth(lost)} can be restored` : none}</h2>
      <p className="text-muted">{notes.length > 0 ? notes.join(" ") : fallback}</p>
    </>
  );
}
