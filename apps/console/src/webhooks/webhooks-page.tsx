"use client";

import { useQuery } from "@tanstack/react-query";
import { Webhook } from "lucide-react";
import { useState } from "react";
import { api, trpc } from "../ui/api";
import { Badge, type Tone } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { formatNumber, plural } from "../ui/format";
import { Page, Section } from "../ui/page";
import { Empty, QueryView } from "../ui/query-view";
import { type Column, Table } from "../ui/table";
import { TextToCopy } from "../ui/text-to-copy";
import { useHasWorldsFile } from "../ui/worlds";
import {
  AddEndpoint,
  ChangeEndpoint,
  type Endpoint,
  type NewSecret,
  RemoveEndpoint,
  RotateSecret,
  SendButton,
  SwitchEndpoint,
} from "./actions";
import { DeliveryLog, REFRESH_MS } from "./delivery-log";
import { FORMAT_NAMES } from "./wording";

const PAUSED_BECAUSE = {
  admin: "By an admin",
  gone: "It answered 410 Gone",
  restored: "The staff file was restored",
};

function standingOf({ paused, last }: Endpoint): { label: string; tone: Tone; note?: string | null } {
  if (paused) return { label: "Paused", tone: "warn", note: PAUSED_BECAUSE[paused] };
  if (!last) return { label: "Not tried yet", tone: "neutral" };
  if (last.state === "delivered") return { label: "Working", tone: "good" };
  return { label: "Failing", tone: "bad", note: last.outcome };
}

function Standing({ endpoint }: { endpoint: Endpoint }) {
  const { label, tone, note } = standingOf(endpoint);
  const waiting = endpoint.pending > 0 && `${formatNumber(endpoint.pending)} waiting`;
  return (
    <>
      <Badge tone={tone}>{label}</Badge>
      <div className="text-muted text-xs">{[note, waiting].filter(Boolean).join(" · ")}</div>
    </>
  );
}

function SecretToKeep({ name, secret, dismiss }: NewSecret & { dismiss: () => void }) {
  const description = "Give it to the receiver, which checks each message with it. It is not shown again.";
  return (
    <Dialog open onOpenChange={dismiss} title={`Signing secret of ${name}`} description={description} wide>
      <TextToCopy label="Signing secret" text={secret} rows={2} className="font-mono" />
      <Button className="self-end" onClick={dismiss}>
        Done
      </Button>
    </Dialog>
  );
}

export function WebhooksPage() {
  // Not refetched after a refusal, since each would be one more audit row.
  const query = useQuery(
    trpc.webhooks.endpoints.queryOptions(undefined, {
      refetchOnWindowFocus: false,
      refetchInterval: ({ state }) => !state.error && REFRESH_MS,
    }),
  );
  const [made, setMade] = useState<NewSecret>();
  const reveal = (secret: NewSecret) => void setMade(secret);
  const hasWorldsFile = useHasWorldsFile();

  const columns: Column<Endpoint>[] = [
    {
      header: "Endpoint",
      wrap: true,
      cell: ({ name, format, address }) => (
        <>
          <bdi className="wrap-anywhere font-medium">{name}</bdi> <Badge>{FORMAT_NAMES[format]}</Badge>
          <div className="wrap-anywhere text-muted text-xs">{address}</div>
        </>
      ),
    },
    {
      header: "Hears of",
      width: 130,
      cell: ({ events, worlds }) => (
        <>
          {plural(events.length, "event")}
          {hasWorldsFile && (
            <div className="wrap-anywhere text-muted text-xs">{worlds?.join(", ") ?? "All worlds"}</div>
          )}
        </>
      ),
    },
    { header: "State", width: 190, wrap: true, cell: (endpoint) => <Standing endpoint={endpoint} /> },
    {
      header: "Actions",
      hideHeader: true,
      width: 380,
      align: "right",
      cell: (endpoint) => (
        <div className="flex flex-wrap justify-end">
          {endpoint.format === "standard" && <RotateSecret endpoint={endpoint} reveal={reveal} />}
          <SendButton label="Test" send={() => api.webhooks.test.mutate({ id: endpoint.id })} />
          <ChangeEndpoint endpoint={endpoint} />
          <SwitchEndpoint endpoint={endpoint} />
          <RemoveEndpoint endpoint={endpoint} />
        </div>
      ),
    },
  ];
  const empty = (
    <Empty icon={Webhook} title="No endpoints yet">
      Add a Discord or Slack channel's webhook address, or one of your own.
    </Empty>
  );

  return (
    <Page
      title="Webhooks"
      description="Who is told of requests, incidents, interruptions and economy warnings."
      actions={<AddEndpoint reveal={reveal} />}
    >
      {made && <SecretToKeep {...made} dismiss={() => setMade(undefined)} />}
      <Section title="Endpoints" flush>
        <QueryView query={query}>
          {(rows) => <Table label="Endpoints" columns={columns} rows={rows} rowKey={({ id }) => id} empty={empty} />}
        </QueryView>
      </Section>
      {query.data && query.data.length > 0 && <DeliveryLog endpoints={query.data} />}
    </Page>
  );
}
