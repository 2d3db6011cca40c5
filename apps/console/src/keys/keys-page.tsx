"use client";

import { actorOfKey, type KeyState, SCOPES } from "@sexton/protocol";
import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { covers } from "../server/permissions";
import { LIVE, trpc } from "../ui/api";
import { Badge, type Tone } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Link } from "../ui/links";
import { Notice } from "../ui/notice";
import { Page, Section } from "../ui/page";
import { Empty, QueryView } from "../ui/query-view";
import { useCan, useMember } from "../ui/status";
import { type Column, Table } from "../ui/table";
import { TextToCopy } from "../ui/text-to-copy";
import { Time } from "../ui/time";
import { useHasWorldsFile } from "../ui/worlds";
import { AddKey, ConfirmKey, type KeyRow, type MadeKey, RevokeKey } from "./actions";

const STATES: Record<KeyState, [Tone, string]> = {
  active: ["good", "Active"],
  restored: ["warn", "Restored"],
  expired: ["neutral", "Expired"],
  revoked: ["neutral", "Revoked"],
};

const isLive = ({ state }: KeyRow) => state === "active" || state === "restored";

/** What stands between a key and the state that it should be in. */
function warningsOf({ name, state, forWorkers, notYetIn, nameTakenIn, notYetRevokedIn }: KeyRow): [Tone, string][] {
  const meanwhile = forWorkers ? "It works meanwhile" : "It is refused meanwhile";
  const warnings: [boolean, Tone, string][] = [
    [
      notYetRevokedIn.length > 0,
      "bad",
      `${name} may still work in ${notYetRevokedIn.join(", ")}. The console keeps trying to revoke it there.`,
    ],
    [notYetIn.length > 0, "warn", `${name} doesn't work yet in ${notYetIn.join(", ")}. The console keeps trying.`],
    [
      nameTakenIn.length > 0,
      "warn",
      `${name} doesn't work in ${nameTakenIn.join(", ")}, where another key has its name.`,
    ],
    [
      state === "restored",
      "warn",
      `${name} came back in a restore, and may have been revoked since that copy was made. Confirm or revoke it. ${meanwhile}.`,
    ],
  ];
  return warnings.filter(([applies]) => applies).map(([, tone, text]) => [tone, text]);
}

function Identity({ row }: { row: KeyRow }) {
  const [tone, label]: [Tone, string] = row.notYetRevokedIn.length > 0 ? ["bad", "Being revoked"] : STATES[row.state];
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2">
        <Link
          world={null}
          href={`/audit?${new URLSearchParams({ actor: actorOfKey(row) })}`}
          title="What it has done"
          className="link wrap-anywhere font-medium"
        >
          {row.name}
        </Link>
        <Badge tone={tone}>{label}</Badge>
      </div>
      <div className="wrap-anywhere text-muted text-xs">
        {row.revokedBy === null ? "Added" : "Revoked"} by <bdi>{row.revokedBy ?? row.createdBy}</bdi>,{" "}
        <Time timeMs={row.revokedAtMs ?? row.createdAtMs} />
      </div>
    </>
  );
}

const timeOrNever = (timeMs: number | null) =>
  timeMs === null ? <span className="text-muted">Never</span> : <Time timeMs={timeMs} />;

const WORLDS_COLUMN: Column<KeyRow> = {
  header: "Worlds",
  width: 130,
  cell: ({ worlds }) => <span className="wrap-anywhere">{worlds?.join(", ") ?? "All"}</span>,
};

function useColumns(): Column<KeyRow>[] {
  const [self, hasWorldsFile] = [useMember(), useHasWorldsFile()];
  return [
    { header: "Key", wrap: true, cell: (row) => <Identity row={row} /> },
    {
      header: "Scopes",
      width: 180,
      cell: ({ scopes }) =>
        scopes.map((scope) => (
          <div key={scope} title={SCOPES[scope]} className="font-mono text-xs">
            {scope}
          </div>
        )),
    },
    ...(hasWorldsFile ? [WORLDS_COLUMN] : []),
    { header: "Last used", width: 130, cell: ({ lastUsedMs }) => timeOrNever(lastUsedMs) },
    { header: "Expires", width: 130, cell: ({ expiresAtMs }) => timeOrNever(expiresAtMs) },
    {
      header: "Actions",
      hideHeader: true,
      width: 160,
      align: "right",
      cell: (row) =>
        isLive(row) &&
        covers(self.worlds, row.worlds) && (
          <>
            {row.state === "restored" && <ConfirmKey row={row} />}
            <RevokeKey row={row} />
          </>
        ),
    },
  ];
}

function KeyToPassOn({ made: { name, key, problems }, dismiss }: { made: MadeKey; dismiss: () => void }) {
  return (
    <Dialog open onOpenChange={dismiss} title={`The key ${name}`} description="Copy it now. It is not shown again.">
      <div className="flex flex-col gap-3">
        <TextToCopy label="New key" text={key} rows={2} className="break-all font-mono" />
        {problems.length > 0 && <Notice tone="warn">{problems.join(" ")} The console keeps trying.</Notice>}
        <Button className="self-end" onClick={dismiss}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

const KINDS = [
  { forWorkers: true, title: "Game servers", description: "Each world's worker checks these." },
  { forWorkers: false, title: "Tools", description: "The console's help-desk API checks these." },
];

export function KeysPage() {
  // Each refusal of another role would be one more audit row.
  const refresh = useCan("manageKeys") ? LIVE : { refetchOnWindowFocus: false };
  const query = useQuery(trpc.keys.list.queryOptions(undefined, refresh));
  const [made, setMade] = useState<MadeKey>();
  const columns = useColumns();

  return (
    <Page title="Keys" description="How game servers and tools get in, each under a name of its own.">
      {made && <KeyToPassOn made={made} dismiss={() => setMade(undefined)} />}
      <QueryView query={query}>
        {(keys) => (
          <>
            {keys.flatMap((row) =>
              warningsOf(row).map(([tone, text]) => (
                <Notice key={`${row.id} ${text}`} tone={tone}>
                  {text}
                </Notice>
              )),
            )}
            {KINDS.map(({ forWorkers, ...heading }) => (
              <Section
                key={heading.title}
                {...heading}
                flush
                actions={<AddKey forWorkers={forWorkers} reveal={(key) => void setMade(key)} />}
              >
                <Table
                  label={`Keys of ${heading.title.toLowerCase()}`}
                  columns={columns}
                  rows={keys
                    .filter((row) => row.forWorkers === forWorkers)
                    .sort((one, other) => Number(isLive(other)) - Number(isLive(one)))}
                  rowKey={(row) => row.id}
                  empty={<Empty icon={KeyRound} title="No keys yet" />}
                />
              </Section>
            ))}
          </>
        )}
      </QueryView>
    </Page>
  );
}
