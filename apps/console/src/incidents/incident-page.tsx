"use client";

import type { RequestState } from "@sexton/staff/requests";
import { useQuery } from "@tanstack/react-query";
import { Renumbered } from "../approvals/renumbered";
import { ActionDialog } from "../ui/action-dialog";
import { api, trpc } from "../ui/api";
import { formatNumber, plural } from "../ui/format";
import { useIdParam } from "../ui/links";
import { Notice } from "../ui/notice";
import { Fact, Facts, Page, Section } from "../ui/page";
import { RecordPage } from "../ui/record-page";
import { useMember } from "../ui/status";
import { Time } from "../ui/time";
import { useHasWorldsFile } from "../ui/worlds";
import { describeWindow, type Incident, IncidentBadge } from "./cells";
import { PlayerResults } from "./player-results";

const PARENT = { href: "/incidents", label: "Incidents" };

export function IncidentPage() {
  const id = useIdParam();
  const query = useQuery(trpc.incidents.incident.queryOptions({ id }, { refetchInterval: 1000 }));
  return (
    <RecordPage query={query} title={`Incident ${id}`} parent={PARENT}>
      {(incident) => (
        <Page
          title={`Incident ${incident.id}`}
          parent={PARENT}
          badges={<IncidentBadge incident={incident} />}
          actions={<Actions incident={incident} />}
        >
          <Renumbered kind="incident" id={id} />
          <Notices incident={incident} />
          <div className="grid gap-5 xl:grid-cols-2">
            <Progress incident={incident} />
            <Details incident={incident} />
          </div>
          <PlayerResults id={incident.id} />
        </Page>
      )}
    </RecordPage>
  );
}

function Notices({ incident: { stalled, tally, startedBy } }: { incident: Incident }) {
  const orRetired = useHasWorldsFile() && ", or restore a retired copy";
  return (
    <>
      {stalled && (
        <Notice tone="bad">
          The worker isn't answering. This carries on by itself when it is back, and no one is paid twice.
        </Notice>
      )}
      {tally.waiting.deaths > 0 && (
        <Notice tone="warn">
          {plural(tally.waiting.deaths, "death")} would take a player over the limit for 24 hours{orRetired}. An admin
          other than <bdi>{startedBy}</bdi> must approve {tally.waiting.deaths === 1 ? "it" : "them"}.
        </Notice>
      )}
    </>
  );
}

const PARTS: { label: string; states: RequestState[]; color: string }[] = [
  { label: "Delivered", states: ["delivered"], color: "bg-good" },
  { label: "Needs approval", states: ["waiting"], color: "bg-warn" },
  { label: "Nothing left when its turn came", states: ["failed"], color: "bg-bad" },
  { label: "Rejected or withdrawn", states: ["rejected", "withdrawn"], color: "bg-muted" },
  { label: "Still to do", states: ["queued", "sending"], color: "bg-edge" },
];

function Progress({ incident: { tally, deaths, toDo } }: { incident: Incident }) {
  const parts = PARTS.map(({ states, ...part }) => ({
    ...part,
    deaths: states.reduce((sum, state) => sum + tally[state].deaths, 0),
    value: states.reduce((sum, state) => sum + tally[state].value, 0),
  })).filter((part) => part.deaths > 0);
  return (
    <Section title="Progress">
      <p className="font-semibold text-base tabular-nums">
        {formatNumber(tally.delivered.deaths)} of {plural(deaths, "death")} restored
      </p>
      <div
        role="progressbar"
        aria-label="Deaths dealt with"
        aria-valuenow={deaths - toDo}
        aria-valuemax={deaths}
        className="mt-2 flex h-2 gap-px overflow-hidden rounded-full"
      >
        {parts.map((part) => (
          <div
            key={part.label}
            style={{ flexGrow: part.deaths }}
            className={`min-w-1 motion-safe:transition-[flex-grow] ${part.color}`}
          />
        ))}
      </div>
      <ul className="mt-3 flex flex-col gap-1.5 tabular-nums">
        {parts.map((part) => (
          <li key={part.label} className="flex items-center gap-2">
            <span className={`size-2 rounded-xs ${part.color}`} />
            <span className="flex-1">{part.label}</span>
            <span>{plural(part.deaths, "death")}</span>
            <span className="min-w-36 text-right text-muted">worth {formatNumber(part.value)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Details({ incident }: { incident: Incident }) {
  const { startedBy, startedAtMs, reason, ticket, stoppedBy } = incident;
  return (
    <Section title="Details">
      <Facts>
        <Fact label="Window">{describeWindow(incident)}</Fact>
        <Fact label="Started">
          <Time timeMs={startedAtMs} /> by <bdi>{startedBy}</bdi>
        </Fact>
        <Fact label="Reason">{reason}</Fact>
        {ticket !== null && <Fact label="Ticket">{ticket}</Fact>}
        {stoppedBy !== null && <Fact label="Stopped by">{stoppedBy}</Fact>}
      </Facts>
    </Section>
  );
}

function Actions({ incident: { id, startedBy, tally } }: { incident: Incident }) {
  const { waiting, queued } = tally;
  const own = useMember().name === startedBy;
  return (
    <>
      {queued.deaths + waiting.deaths > 0 && (
        <ActionDialog
          permission="restoreIncident"
          label="Stop"
          danger
          title={`Stop incident ${id}`}
          effect="Every restore that hasn't been sent yet is withdrawn. What was delivered stays delivered."
          send={({ reason }) => api.incidents.stop.mutate({ id, reason })}
          done={() => "Stopped."}
        />
      )}
      {waiting.deaths > 0 && queued.deaths === 0 && !own && (
        <ActionDialog
          permission="approve"
          label={`Approve ${plural(waiting.deaths, "death")}`}
          variant="primary"
          title={`Approve the rest of incident ${id}`}
          effect={`Items worth up to ${formatNumber(waiting.value)} go back to their owners. Each death is checked against the world again, and nothing is minted.`}
          send={({ reason }) => api.incidents.approve.mutate({ id, reason, seen: waiting })}
          done={() => "Approved. They are on their way."}
        />
      )}
    </>
  );
}
