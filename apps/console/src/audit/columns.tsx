"use client";

import { TEST_PLAYER_PREFIX } from "@sexton/sim";
import { useState } from "react";
import type { Outputs } from "../ui/api";
import { Badge } from "../ui/badge";
import { Dialog } from "../ui/dialog";
import { formatNumber } from "../ui/format";
import { type IdKind, IdLink } from "../ui/links";
import { Fact, Facts } from "../ui/page";
import type { Column } from "../ui/table";
import { TickTime, Time } from "../ui/time";
import { useHasWorldsFile } from "../ui/worlds";
import { actionName, inWords } from "./action-names";

type LogEntry = Outputs["audit"]["entries"]["rows"][number];
/** A world's own pages show its rows too, as its reader gives them. */
type Entry = Omit<LogEntry, "worldId" | "origin"> & Partial<LogEntry>;

export const entryKey = ({ source, worldId, id }: Entry) => `${source} ${worldId} ${id}`;

const when = ({ tick, timeMs }: Entry) =>
  tick === null ? <Time timeMs={timeMs} /> : <TickTime tick={tick} timeMs={timeMs} />;
const actor = (entry: Entry) =>
  entry.actor === null ? (
    <span className="text-muted">{entry.source === "world" ? "World" : "Unknown"}</span>
  ) : (
    <bdi>{entry.actor}</bdi>
  );

function outcome({ success, failureReason }: Entry) {
  return success ? (
    <span className="text-muted">Succeeded</span>
  ) : (
    <Badge tone="bad">{inWords(failureReason ?? "failed")}</Badge>
  );
}

/** What leads from a row's player to the other one: on a command's own row, and on one that repeats it. */
const RELATIONS: Record<string, { own?: string; repeat: string }> = {
  "staff.endDuel": { own: "against", repeat: "opponent of" },
  "staff.confiscate": { own: "for", repeat: "receives from" },
  "staff.restore": { repeat: "gives back to" },
};

/** The players, or the staff account, that a row is about. */
function subject({ action, playerId, playerName, otherPlayer, details }: Entry) {
  if (playerId === null) return typeof details.member === "string" && <bdi>{details.member}</bdi>;
  const relation = RELATIONS[action]?.["mainPlayerId" in details ? "repeat" : "own"] ?? "with";
  return (
    <>
      <IdLink kind="player" id={playerId}>
        {playerName}
      </IdLink>{" "}
      {playerId.startsWith(TEST_PLAYER_PREFIX) && <Badge>Test</Badge>}
      {otherPlayer && (
        <span className="block text-muted text-xs">
          {relation}{" "}
          <IdLink kind="player" id={otherPlayer.playerId}>
            {otherPlayer.name}
          </IdLink>
        </span>
      )}
    </>
  );
}

const worth = ({ value }: Entry) => value !== null && formatNumber(value);

function detailLink(kind: IdKind, id: unknown) {
  return (typeof id === "string" || typeof id === "number") && <IdLink kind={kind} id={String(id)} />;
}

function EntryFacts({ entry }: { entry: Entry }) {
  const facts = {
    When: when(entry),
    World: useHasWorldsFile() && entry.worldId,
    Outcome: outcome(entry),
    Actor: actor(entry),
    About: subject(entry),
    Death: entry.deathId && <IdLink kind="death" id={entry.deathId} />,
    Value: worth(entry),
    Request: detailLink("request", entry.details.requestId),
    Incident: detailLink("incident", entry.details.incidentId),
    Reason: entry.reason && <span className="whitespace-pre-wrap">{entry.reason}</span>,
    Ticket: entry.ticket,
    "Approved by": entry.approvedBy,
    Details: Object.keys(entry.details).length > 0 && (
      <pre className="whitespace-pre-wrap rounded-md border bg-subtle p-3 text-xs">
        {JSON.stringify(entry.details, null, 2)}
      </pre>
    ),
    Hash: <code className="text-muted text-xs">{entry.hash}</code>,
    Imported: entry.origin && (
      <>
        Row {entry.origin.id} of the world's own staff log, with the hash{" "}
        <code className="text-muted text-xs">{entry.origin.hash}</code>
      </>
    ),
  };
  return (
    <Facts>
      {Object.entries(facts).map(
        ([label, value]) =>
          value && (
            <Fact key={label} label={label}>
              {value}
            </Fact>
          ),
      )}
    </Facts>
  );
}

/** The action's name, which opens the whole row. */
function Action({ entry }: { entry: Entry }) {
  const [open, setOpen] = useState(false);
  const name = actionName(entry.action);
  const trigger = (
    <button
      type="button"
      className="max-w-full wrap-anywhere text-left align-top font-medium underline-offset-3 hover:underline"
    >
      {name}
    </button>
  );
  const description = `${entry.action}, row ${entry.id} of the ${entry.source} log`;
  return (
    <Dialog open={open} onOpenChange={setOpen} trigger={trigger} title={name} description={description} wide>
      <EntryFacts entry={entry} />
    </Dialog>
  );
}

export const AUDIT_COLUMNS: Column<Entry>[] = [
  { header: "When", width: 140, wrap: true, cell: when },
  { header: "Action", cell: (entry) => <Action entry={entry} /> },
  { header: "Actor", cell: actor },
  { header: "About", width: 156, cell: subject },
  { header: "Outcome", width: 148, cell: outcome },
  { header: "Value", width: 124, align: "right", cell: worth },
  {
    header: "Reason",
    width: 168,
    secondary: true,
    cell: ({ reason }) => <bdi title={reason ?? undefined}>{reason}</bdi>,
  },
];
