"use client";

import type { Player } from "../support/player/holdings";
import { ActionDialog, TicketField } from "../ui/action-dialog";
import { api } from "../ui/api";
import { buttonClass } from "../ui/button";
import { formatNumber, formatTime } from "../ui/format";
import { useWorldHref } from "../ui/links";
import { Notice } from "../ui/notice";
import { useCan, useMember } from "../ui/status";
import { useHasWorldsFile } from "../ui/worlds";
import { PendingErasure } from "./pending-erasures";

const NAMES_SHOWN = 5;

function NameList({ names }: { names: Player["formerNames"] }) {
  return names.map(({ name, untilMs }, index) => (
    <span key={name}>
      {index > 0 && ", "}
      <bdi className="wrap-anywhere font-medium text-ink">{name}</bdi> (until {formatTime(untilMs)})
    </span>
  ));
}

export function FormerNames({ player }: { player: Player }) {
  return (
    <>
      <PendingErasure playerId={player.playerId} />
      <EarlierNames player={player} />
    </>
  );
}

function EarlierNames({ player: { formerNames, erasedAtTick } }: { player: Player }) {
  if (formerNames.length === 0 && erasedAtTick === undefined) return null;
  const older = formerNames.slice(NAMES_SHOWN);
  return (
    <section aria-label="Earlier names" className="grid gap-1 text-muted">
      {formerNames.length > 0 && (
        <p>
          Earlier names: <NameList names={formerNames.slice(0, NAMES_SHOWN)} />
        </p>
      )}
      {older.length > 0 && (
        <details>
          <summary className="cursor-pointer">{formatNumber(older.length)} more</summary>
          <NameList names={older} />
        </details>
      )}
      {erasedAtTick !== undefined && <p>Their names and notes up to tick {formatNumber(erasedAtTick)} were erased.</p>}
    </section>
  );
}

export function ExportPlayer({ playerId }: { playerId: string }) {
  const hrefIn = useWorldHref();
  if (!useCan("exportPlayer")) return null;
  return (
    <a href={hrefIn(`/api/player.json?id=${encodeURIComponent(playerId)}`)} download className={buttonClass()}>
      Export data
    </a>
  );
}

export function ErasePlayer({ player: { playerId, name, formerNames, online } }: { player: Player }) {
  const [hasWorldsFile, { worlds }] = [useHasWorldsFile(), useMember()];
  return (
    <ActionDialog
      permission="erasePlayer"
      label="Erase"
      danger
      title={`Erase ${name}'s names and notes`}
      effect="Their names leave every page, search and export, as a victim and as a killer, and the notes on them are deleted. Their id, items, deaths and ledger entries stay. This can't be undone."
      blocked={online}
      send={(action, field) => api.personal.erase.mutate({ ...action, playerId, ticket: field("ticket") })}
      done={({ pending }) =>
        pending.length === 0
          ? "The player's names and notes are erased."
          : `The erasure still waits for ${pending.join(", ")}. The console keeps trying.`
      }
    >
      {online && <Notice tone="warn">They are online, and can be erased only once they have left.</Notice>}
      <p className="wrap-anywhere rounded-lg border bg-subtle p-3">
        Erases <bdi className="font-medium">{name}</bdi>
        {formerNames.length > 0 && (
          <>
            , <NameList names={formerNames} />
          </>
        )}
        . Keeps the id <bdi>{playerId}</bdi>.
      </p>
      {hasWorldsFile && (
        <Notice tone={worlds ? "warn" : undefined}>
          {worlds
            ? `Your role is limited, so this is done only in ${worlds.join(", ")}.`
            : "This is done in every world."}{" "}
          One that is down does it when it is back.
        </Notice>
      )}
      <TicketField />
    </ActionDialog>
  );
}
