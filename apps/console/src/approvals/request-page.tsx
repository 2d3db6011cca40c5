"use client";

import { useQuery } from "@tanstack/react-query";
import { LIVE, trpc } from "../frame/api";
import { IncidentLink } from "../incidents/cells";
import { PlayerLink } from "../live/cells";
import type { Outputs } from "../server/root";
import { formatNumber } from "../ui/format";
import { IdLink } from "../ui/links";
import { Notice } from "../ui/notice";
import { Fact, Facts, Page, Section } from "../ui/page";
import { RecordPage } from "../ui/record-page";
import { Time } from "../ui/time";
import { useIdParam } from "../ui/use-id-param";
import { DecisionButtons } from "./decision-buttons";
import { Takers } from "./grounds";
import { ItemGroup, PlanView } from "./item-groups";
import { Outcome } from "./outcome";
import { itemsOf, without } from "./plan";
import { StateBadge } from "./request-cells";
import { GROUND_NAMES, kindOf } from "./wording";

type Request = Outputs["approvals"]["request"];

const PARENT = { href: "/approvals", label: "Approvals" };

export function RequestPage() {
  const id = useIdParam();
  const query = useQuery(trpc.approvals.request.queryOptions({ id }, LIVE));
  return (
    <RecordPage query={query} title={`Request ${id}`} parent={PARENT}>
      {(request) => (
        <Page
          title={`${kindOf(request)} ${request.id} for ${request.playerName}`}
          parent={PARENT}
          badges={<StateBadge state={request.state} />}
          actions={<DecisionButtons request={request} />}
        >
          {request.state === "delivered" ? (
            <Section title="Result" description="As it stood at delivery.">
              <Outcome request={request} />
            </Section>
          ) : (
            <Outcome request={request} />
          )}
          <div className="grid items-start gap-5 xl:grid-cols-2">
            <Section title="Details">
              <Details request={request} />
            </Section>
            <Items request={request} />
          </div>
        </Page>
      )}
    </RecordPage>
  );
}

function Details({ request }: { request: Request }) {
  const { deathId, incidentId, ticket, grounds, review, approvedBy, approvedAtMs, closedAtMs } = request;
  return (
    <Facts>
      <Fact label="Player">
        <PlayerLink {...request} />
      </Fact>
      {deathId !== null && (
        <Fact label="Death">
          <IdLink kind="death" id={deathId} />
        </Fact>
      )}
      {incidentId !== null && (
        <Fact label="Part of">
          <IncidentLink id={incidentId} />
        </Fact>
      )}
      <Fact label="Asked by">
        <Signed by={request.requestedBy} timeMs={request.requestedAtMs} note={request.reason} />
      </Fact>
      {ticket !== null && <Fact label="Ticket">{ticket}</Fact>}
      <Fact label="Why approval">{grounds.map((ground) => GROUND_NAMES[ground]).join(", ") || "Not needed"}</Fact>
      {review && review.takers.length > 0 && (
        <Fact label="Taken by">
          <Takers takers={review.takers} />
        </Fact>
      )}
      {review && (
        <Fact label="Restored in 24 hours">
          {formatNumber(review.allowance.used)}
          <span className="text-muted"> before this. The limit is {formatNumber(review.allowance.threshold)}.</span>
        </Fact>
      )}
      {approvedBy !== null && approvedAtMs !== null && (
        <Fact label="Approved by">
          <Signed by={approvedBy} timeMs={approvedAtMs} note={request.approvalNote} />
        </Fact>
      )}
      {closedAtMs !== null && (
        <Fact label="Settled">
          <Time timeMs={closedAtMs} />
        </Fact>
      )}
    </Facts>
  );
}

function Signed({ by, timeMs, note }: { by: string; timeMs: number; note: string | null }) {
  return (
    <>
      <bdi>{by}</bdi>
      <span className="text-muted">
        {" · "}
        <Time timeMs={timeMs} />
      </span>
      <p className="mt-1 whitespace-pre-wrap border-l-2 pl-2.5">{note}</p>
    </>
  );
}

function Items({ request: { deathId, state, asked, sent, review } }: { request: Request }) {
  const compensation = deathId === null;
  if (!review) {
    const delivered = state === "delivered" && sent;
    return (
      <Section title={delivered ? "Delivered" : "Asked for"}>
        <PlanView plan={delivered || asked} compensation={compensation} />
      </Section>
    );
  }
  const possible = itemsOf(review.plan);
  return (
    <Section title="If approved now" description="Checked against the world as it is.">
      <div className="flex flex-col gap-4">
        {possible.length > 0 ? (
          <PlanView plan={review.plan} compensation={compensation} />
        ) : (
          <Notice tone="warn">Nothing is left to deliver, so this can only be rejected or withdrawn.</Notice>
        )}
        <ItemGroup
          title="Asked for, but left out"
          note="Since the request, these were recovered, restored or taken by another player."
          items={without(itemsOf(asked), possible)}
          warn
        />
      </div>
    </Section>
  );
}
