"use client";

import { useQuery } from "@tanstack/react-query";
import { IncidentLink } from "../incidents/cells";
import { PlayerLink } from "../live/cells";
import type { Outputs } from "../ui/api";
import { LIVE, trpc } from "../ui/api";
import { formatNumber } from "../ui/format";
import { IdLink, useIdParam } from "../ui/links";
import { Notice } from "../ui/notice";
import { Fact, Facts, Page, Section } from "../ui/page";
import { RecordPage } from "../ui/record-page";
import { Time } from "../ui/time";
import { WorldBadge } from "../ui/worlds";
import { ConfiscateButton } from "./confiscate-dialog";
import { DecisionButtons } from "./decision-buttons";
import { EarlierPayments } from "./earlier-payments";
import { ItemGroup, nameIn, PlanView } from "./item-groups";
import { Outcome } from "./outcome";
import { itemsOf, kindOf, takesBack, without } from "./plan";
import { Renumbered } from "./renumbered";
import { RequestBadge, Takers } from "./request-cells";
import { REASON_NAMES } from "./wording";

type Request = Outputs["approvals"]["request"];

const PARENT = { href: "/approvals", label: "Approvals" };

export function RequestPage() {
  const id = useIdParam();
  const query = useQuery(trpc.approvals.request.queryOptions({ id }, LIVE));
  return (
    <RecordPage query={query} title={`Request ${id}`} parent={PARENT}>
      {(request) => (
        <Page
          title={`${kindOf(request)} ${request.id} ${subjectOf(request)}`}
          parent={PARENT}
          badges={
            <>
              <RequestBadge request={request} />
              <WorldBadge id={request.worldId} />
            </>
          }
          actions={
            <>
              <DecisionButtons request={request} />
              <Undo request={request} />
            </>
          }
        >
          <Renumbered kind="request" id={id} />
          {request.state === "delivered" ? (
            <Section title="Result" description="As it stood at delivery.">
              <Outcome request={request} />
            </Section>
          ) : request.review?.paid ? (
            <Notice tone="warn">
              This was delivered at <Time timeMs={request.review.paid.timeMs} />, which the staff file didn't know,
              since it came from an earlier backup or from another console. Deciding it only marks it as delivered.
            </Notice>
          ) : (
            <Outcome request={request} />
          )}
          <TakenAlready request={request} />
          <Reclaims request={request} />
          <div className="grid items-start gap-5 xl:grid-cols-2">
            <Section title="Details">
              <Details request={request} />
            </Section>
            <Items request={request} />
            {request.review && !request.review.paid && (
              <Section
                title="Earlier payments"
                description={`To ${request.playerName}, by any member or through the API.`}
              >
                <EarlierPayments
                  playerId={request.playerId}
                  ticket={request.asked.destroys ? null : request.ticket}
                  items={request.asked.destroys ? [] : itemsOf(request.asked)}
                />
              </Section>
            )}
          </div>
        </Page>
      )}
    </RecordPage>
  );
}

function subjectOf({ asked, holders, playerName }: Request): string {
  if (!asked.destroys) return `for ${playerName}`;
  return `from ${holders.length > 1 ? `${holders.length} players` : playerName}`;
}

function Undo({ request }: { request: Request }) {
  if (request.state !== "delivered" || kindOf(request) !== "Compensation") return null;
  const { playerId, playerName: name, asked } = request;
  return <ConfiscateButton label="Ask to undo" takings={[{ playerId, name, items: itemsOf(asked) }]} />;
}

function TakenAlready({ request: { review, holders } }: { request: Request }) {
  if (!review || review.takenAlready.length === 0) return null;
  return (
    <Notice tone="warn">
      Before the staff file was restored or imported, this was carried out for{" "}
      {review.takenAlready.map(({ playerId }) => nameIn(holders, playerId)).join(", ")}. They lose nothing more.
      Approving it takes from the others, and rejecting it closes it as it stands.
    </Notice>
  );
}

function Reclaims({ request: { reclaims } }: { request: Request }) {
  if (reclaims.length === 0) return null;
  return (
    <Section title="Reclaimed since">
      <div className="flex flex-col gap-4">
        {reclaims.map(({ timeMs, actor, reason, named, items }) => (
          <div key={timeMs} className="grid gap-x-6 gap-y-2 md:grid-cols-2">
            <div>
              <Signed by={actor ?? ""} timeMs={timeMs} note={reason} />
            </div>
            <ItemGroup
              title="Taken back"
              note={named ? undefined : "It named no restore, so it undid this death's newest first."}
              items={items}
              warn
            />
          </div>
        ))}
      </div>
    </Section>
  );
}

function Details({ request }: { request: Request }) {
  const { deathId, incidentId, ticket, grounds, review, approvedBy, approvedAtMs, closedAtMs } = request;
  const losers = request.holders.filter(({ playerId }) =>
    request.asked.takers?.some((taker) => taker.playerId === playerId),
  );
  return (
    <Facts>
      <Fact label="Player">
        <PlayerLink {...request} />
      </Fact>
      {losers.length > 0 && (
        <Fact label="Takes from">
          <Takers takers={losers} />
        </Fact>
      )}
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
      {review?.keyMaker && (
        <Fact label="Key made by">
          <bdi>{review.keyMaker}</bdi>
          <span className="text-muted">. Whoever made a key can't approve what it files.</span>
        </Fact>
      )}
      {ticket !== null && <Fact label="Ticket">{ticket}</Fact>}
      <Fact label="Why approval">{grounds.map((why) => REASON_NAMES[why]).join(", ") || "Not needed"}</Fact>
      {review && review.takers.length > 0 && (
        <Fact label="Taken by">
          <Takers takers={review.takers} />
        </Fact>
      )}
      {review && !review.paid && !takesBack(request) && (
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

function Items({ request }: { request: Request }) {
  const { state, asked, sent, review, holders } = request;
  const shared = { holders, compensation: kindOf(request) === "Compensation" };
  if (!review) {
    const delivered = (state === "delivered" || (state === "failed" && takesBack(request))) && sent;
    return (
      <Section title={delivered ? (takesBack(request) ? "Player by player" : "Delivered") : "Asked for"}>
        <PlanView plan={delivered || asked} {...shared} />
      </Section>
    );
  }
  if (review.paid) {
    return (
      <Section title="Delivered">
        <PlanView plan={review.plan} {...shared} />
      </Section>
    );
  }
  const possible = itemsOf(review.plan);
  return (
    <Section title="If approved now" description="Checked against the world as it is.">
      <div className="flex flex-col gap-4">
        {possible.length === 0 && (
          <Notice tone="warn">
            Nothing is left to {takesBack(request) ? "take" : "deliver"}, so this can only be rejected or withdrawn.
          </Notice>
        )}
        {(possible.length > 0 || takesBack(request)) && <PlanView plan={review.plan} {...shared} />}
        <ItemGroup
          title="Asked for, but left out"
          note="Since the request, these were recovered, restored, taken by another player or parted with by their taker."
          items={takesBack(request) ? [] : without(itemsOf(asked), possible)}
          warn
        />
      </div>
    </Section>
  );
}
