"use client";

import { useQuery } from "@tanstack/react-query";
import { LIVE, LIVE_LIST, trpc } from "../ui/api";
import { Page } from "../ui/page";
import { HistorySection } from "./history-section";
import { ReloadManifests } from "./reload-manifests";
import { RetrySection } from "./retry-section";
import { SelectionSection } from "./selection-section";
import { StorageSection } from "./storage-section";
import { InterruptionsSection, SlowestSection } from "./trouble-sections";
import { useHealth } from "./use-health";
import { useView } from "./use-view";
import { VitalsRow } from "./vitals-row";

const COLUMNS = "grid grid-cols-1 gap-5 xl:grid-cols-[minmax(0,1fr)_21rem]";
/** Long views are drawn in minutes or more, so there is little new to see every two seconds. */
const LONG_VIEW_REFRESH_MS = 10_000;

export function OpsPage() {
  const view = useView();
  const health = useHealth();
  const now = useQuery(trpc.ops.now.queryOptions(undefined, LIVE));
  const history = useQuery({
    ...trpc.ops.history.queryOptions({ view: view.shown }, LIVE_LIST),
    refetchInterval: ({ state }) =>
      (state.data?.bucketMs ?? 0) > LONG_VIEW_REFRESH_MS ? LONG_VIEW_REFRESH_MS : LIVE.refetchInterval,
  });
  const worker = health?.worker ?? undefined;
  return (
    <Page title="Ops" description="Is the world keeping up, and who got hurt?" actions={<ReloadManifests />}>
      {health ? (
        <VitalsRow health={health} lastMinute={now.error ? undefined : now.data?.lastMinute} />
      ) : (
        <div role="status" aria-label="Loading" aria-busy className="card h-24 bg-subtle motion-safe:animate-pulse" />
      )}
      <div className={COLUMNS}>
        <HistorySection query={history} view={view} />
        <SelectionSection view={view} />
      </div>
      <InterruptionsSection query={history} onSelect={view.selectWithAftermath} />
      <SlowestSection query={history} onSelect={view.selectWithAftermath} />
      {health && (
        <div className={COLUMNS}>
          <RetrySection worker={worker} now={now} />
          <StorageSection worker={worker} />
        </div>
      )}
    </Page>
  );
}
