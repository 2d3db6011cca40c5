"use client";

import { useQuery } from "@tanstack/react-query";
import { CompensateButton } from "../../approvals/compensate-button";
import { ConfiscateFromPlayer } from "../../approvals/confiscate-dialog";
import { PlayerNotes } from "../../approvals/player-notes";
import { PlayerRequests } from "../../approvals/request-lists";
import { EndedDuels } from "../../audit/ended-duels";
import { DeathsEverywhere, Hops } from "../../fleet/player/lists";
import { Whereabouts } from "../../fleet/player/whereabouts";
import { EndDuel, ForceRespawn } from "../../live/actions";
import { mapHref } from "../../map/view-in-url";
import { ErasePlayer, ExportPlayer, FormerNames } from "../../personal/personal-data";
import { LIVE, trpc } from "../../ui/api";
import { ZoneBadge } from "../../ui/badge";
import { buttonClass } from "../../ui/button";
import { formatPosition } from "../../ui/format";
import { IdLink, Link, useIdParam } from "../../ui/links";
import { Notice } from "../../ui/notice";
import { Page } from "../../ui/page";
import { RecordPage } from "../../ui/record-page";
import { Countdown } from "../../ui/time";
import { useHasWorldsFile } from "../../ui/worlds";
import { StateBadges, Who } from "../players";
import { Container } from "./container";
import { Delivery, Equipment, Inventory, type Player } from "./holdings";
import { ItemHistory } from "./item-history";
import { PlayerDeaths, StaffActions } from "./records";

const PLAYERS = { href: "/players", label: "Players" };

function Predicament({ player: { deathId, duelOpponent, respawnTick, online, travel } }: { player: Player }) {
  const carrier = useHasWorldsFile() ? "is sent after them" : "waits until a fleet check with --mend sends it on";
  if (travel?.awayTo) {
    return (
      <Notice tone="accent">
        They have left this world for <bdi>{travel.awayTo}</bdi>, and hold nothing here. What staff deliver here{" "}
        {carrier}.
      </Notice>
    );
  }
  if (deathId === null && !duelOpponent) return null;
  let respawn = "They respawn when they next log in.";
  if (duelOpponent) respawn = "They respawn when the duel ends.";
  else if (respawnTick !== null)
    respawn = online ? "They respawn in a moment: " : "They respawn at login, or when the lock goes stale: ";
  return (
    <Notice>
      <span className="text-ink">
        {duelOpponent && (
          <>
            In a duel with <Who player={duelOpponent} />.{" "}
          </>
        )}
        {deathId !== null && (
          <>
            Dead since <IdLink kind="death" id={deathId} />. {respawn}
            {respawnTick !== null && <Countdown dueTick={respawnTick} />}
          </>
        )}
      </span>
    </Notice>
  );
}

function PlayerView({ player }: { player: Player }) {
  const { playerId, name, deathId, duelOpponent, zoneType, areaName, position } = player;
  const awayTo = player.travel?.awayTo ?? undefined;
  const isFleet = useHasWorldsFile();
  const subject = { playerId, playerName: name };
  const description = (
    <>
      <bdi className="wrap-anywhere">{playerId}</bdi> · {player.online ? "at" : "last at"}{" "}
      <Link href={mapHref(position)} className="link wrap-anywhere">
        {formatPosition(position)}
      </Link>{" "}
      in <ZoneBadge zoneType={zoneType}>{areaName}</ZoneBadge>
    </>
  );
  const actions = (
    <>
      <Link href={`/audit?player=${encodeURIComponent(playerId)}`} className={buttonClass()}>
        Audit log
      </Link>
      <ExportPlayer playerId={playerId} />
      <ErasePlayer player={player} />
      <CompensateButton {...subject} />
      <ConfiscateFromPlayer playerId={playerId} name={name} />
      {duelOpponent ? (
        <EndDuel {...subject} opponentId={duelOpponent.playerId} />
      ) : (
        deathId !== null && <ForceRespawn {...subject} deathId={deathId} />
      )}
    </>
  );
  const badges = <StateBadges {...player} dead={deathId !== null} awayTo={awayTo} />;
  return (
    <Page title={name} parent={PLAYERS} {...{ badges, description, actions }}>
      <FormerNames player={player} />
      <Predicament player={player} />
      {(isFleet || player.travel) && <Whereabouts playerId={playerId} name={name} />}
      <PlayerRequests playerId={playerId} />
      {isFleet ? <DeathsEverywhere playerId={playerId} /> : <PlayerDeaths playerId={playerId} />}
      {(isFleet || player.travel) && <Hops playerId={playerId} />}
      <StaffActions playerId={playerId} />
      <EndedDuels playerId={playerId} />
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <div className="grid items-start gap-5 md:grid-cols-2 xl:order-last xl:grid-cols-1">
          <PlayerNotes playerId={playerId} />
          <Delivery player={player} />
          {!awayTo && (
            <>
              <Inventory player={player} />
              <div className="md:max-xl:col-span-2">
                <Equipment player={player} />
              </div>
            </>
          )}
        </div>
        <div className="grid min-w-0 gap-5">
          {!awayTo &&
            player.containers.map((container) => <Container key={container.name} {...{ playerId, container }} />)}
          <ItemHistory playerId={playerId} />
        </div>
      </div>
    </Page>
  );
}

export function PlayerPage() {
  const playerId = useIdParam();
  const query = useQuery(trpc.support.player.queryOptions({ playerId }, LIVE));
  return (
    <RecordPage title="Player" parent={PLAYERS} query={query}>
      {(player) => <PlayerView key={player.playerId} player={player} />}
    </RecordPage>
  );
}
