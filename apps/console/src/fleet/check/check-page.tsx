"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Hourglass, RefreshCw } from "lucide-react";
import { useState } from "react";
import { ActionDialog } from "../../ui/action-dialog";
import { api, describeFailure, LIVE, type Outputs, trpc } from "../../ui/api";
import { Button } from "../../ui/button";
import { formatList, formatNumber, plural } from "../../ui/format";
import { Notice } from "../../ui/notice";
import { Page, Section } from "../../ui/page";
import { Empty, QueryView } from "../../ui/query-view";
import { Steady } from "../../ui/steady";
import { Time } from "../../ui/time";
import { MissingWorlds } from "../../ui/worlds";
import { Characters, type Check, Differences, Duplicates, Parcels, Requests } from "./sections";

type Mended = Outputs["fleet"]["mend"];

function MendButton({ check, onMended }: { check: Check; onMended: (mended: Mended) => void }) {
  const { mendable, parcels, fenced, stakes } = check;
  const steps = [
    mendable > 0 && `mends ${plural(mendable, "character")} as listed`,
    parcels.total > 0 && `puts ${plural(parcels.total, "parcel")} right`,
    fenced.length > 0 && `lets ${formatList(fenced.map(({ worldId }) => worldId))} take hops again`,
  ].filter((step) => step !== false);
  if (steps.length === 0) return null;
  return (
    <ActionDialog
      permission="mendFleet"
      label="Mend"
      variant="primary"
      danger
      title="Mend the fleet"
      effect={`This ${formatList(steps)}. A stale copy is retired even if it is online, and all that it holds is destroyed. Hops that have got stuck since this check are finished too.`}
      send={({ reason }) => api.fleet.mend.mutate({ stakes, reason })}
      done={(mended) => void onMended(mended)}
    />
  );
}

function Sentences({ list: { rows, total }, className = "" }: { list: Mended["done"]; className?: string }) {
  return (
    <ul className={`wrap-anywhere ${className}`}>
      {[...new Set(rows)].map((sentence) => (
        <li key={sentence}>{sentence}</li>
      ))}
      {total > rows.length && <li>And {formatNumber(total - rows.length)} more.</li>}
    </ul>
  );
}

function WhatWasMended({ mended: { done, left, lifted } }: { mended: Mended }) {
  return (
    <Section title="What the mend did">
      {done.total + lifted.length === 0 && <p>Nothing.</p>}
      <Sentences list={done} />
      {lifted.length > 0 && <p>Hops are open again in {formatList(lifted)}.</p>}
      <Sentences list={left} className="text-warn" />
    </Section>
  );
}

function Verdict({ check }: { check: Check }) {
  const { missing, fenced, findings, characters, ok } = check;
  return (
    <>
      <MissingWorlds missing={missing} />
      {missing.length > 0 && (
        <Notice>This check is not complete, and nothing is mended until every world answers.</Notice>
      )}
      {fenced.map(({ worldId, restoredAtMs }) => (
        <Notice key={worldId} tone="warn">
          {worldId} was restored at <Time timeMs={restoredAtMs} />, and refuses hops until the fleet has been mended.
        </Notice>
      ))}
      {missing.length === 0 && findings.total === 0 && (
        <Notice tone={ok ? "good" : "neutral"}>
          Every character is in exactly one world. {formatNumber(characters)} {characters === 1 ? "has" : "have"} ever
          hopped.
        </Notice>
      )}
    </>
  );
}

const FIRST_CHECK = (
  <div className="card">
    <Empty icon={Hourglass} title="The first check is under way" />
  </div>
);

export function CheckPage() {
  const query = useQuery(trpc.fleet.lastCheck.queryOptions(undefined, LIVE));
  const checking = useMutation(trpc.fleet.check.mutationOptions({ onSuccess: () => query.refetch() }));
  const [mended, setMended] = useState<Mended>();
  const description = (
    <>
      Finds each character that is in two worlds or in none.
      {query.data && (
        <>
          {" "}
          Last run at <Time timeMs={query.data.endedAtMs} />.
        </>
      )}
    </>
  );
  const again = (
    <Button aria-disabled={checking.isPending} onClick={() => checking.isPending || checking.mutate()}>
      <RefreshCw className={checking.isPending ? "motion-safe:animate-spin" : ""} />
      {checking.isPending ? "Checking…" : "Check now"}
    </Button>
  );
  const actions = query.data !== undefined && (
    <>
      {again}
      <Steady value={query.data}>
        {(check) => check?.missing.length === 0 && <MendButton check={check} onMended={setMended} />}
      </Steady>
    </>
  );
  return (
    <Page title="Fleet check" {...{ description, actions }}>
      {checking.error && <Notice tone="bad">{describeFailure(checking.error).message}</Notice>}
      {mended && <WhatWasMended mended={mended} />}
      <QueryView query={query}>
        {(check) =>
          check === null ? (
            FIRST_CHECK
          ) : (
            <>
              <Verdict check={check} />
              <Characters check={check} />
              <Parcels check={check} />
              <Duplicates check={check} />
              <Requests check={check} />
              <Differences check={check} />
            </>
          )
        }
      </QueryView>
    </Page>
  );
}
