"use client";

import { tileKeyOf } from "@sexton/protocol";
import { useQuery } from "@tanstack/react-query";
import { DeathRequests } from "../../approvals/request-lists";
import { RestorePanel } from "../../approvals/restore-panel";
import { ClearLock, EndDuel, ExtendGravestone, ForceRespawn } from "../../live/actions";
import { LIVE, trpc } from "../../ui/api";
import { Badge, ZoneBadge } from "../../ui/badge";
import { formatPosition, ZONE_NAMES } from "../../ui/format";
import { TileLink, useIdParam } from "../../ui/links";
import { Fact, Facts, Page } from "../../ui/page";
import { RecordPage } from "../../ui/record-page";
import { TickTime } from "../../ui/time";
import { ZoneMap } from "../../ui/zone-map";
import { Who } from "../players";
import { type Death, Headlines } from "./headlines";
import { ItemFates, RulesApplied } from "./item-fates";
import { ServerHealth } from "./server-health";
import { Timeline } from "./timeline";

const DEATHS = { href: "/deaths", label: "Deaths" };

function Circumstances({ death }: { death: Death }) {
  const { player, killer, killedBy, position, zoneType, areaName, wasOnline } = death;
  const where = `${areaName ?? ZONE_NAMES[zoneType]}, at ${formatPosition(position)}`;
  return (
    <section
      aria-label="Circumstances"
      className="card grid overflow-hidden max-xl:order-first md:grid-cols-2 xl:grid-cols-1"
    >
      <div className="p-4">
        <Facts>
          <Fact label="Player">
            <Who player={player} /> <span className="text-muted">· {player.online ? "online" : "offline"} now</span>
          </Fact>
          <Fact label="When">
            <TickTime tick={death.tick} timeMs={death.timeMs} />
          </Fact>
          <Fact label="Killed by">
            {killer?.name !== killedBy && <bdi>{killedBy}</bdi>} {killer && <Who player={killer} />}
          </Fact>
          <Fact label="Where">
            <ZoneBadge zoneType={zoneType} /> at <TileLink tileKey={tileKeyOf(position)} />
          </Fact>
          <Fact label="Connection">
            {wasOnline ? "Online at the time" : <span className="text-warn">Offline at the time</span>}
          </Fact>
        </Facts>
      </div>
      <ZoneMap
        label={`Map of ${where}`}
        around={position}
        markers={[{ id: death.deathId, kind: "spot", position, label: where }]}
        className="min-h-44 max-xl:border-l xl:border-t"
      />
    </section>
  );
}

function Interventions({ death }: { death: Death }) {
  const { deathId, gravestoneId, respawnedTick, lockOpen, player } = death;
  const { playerId, name: playerName } = player;
  const paused = death.upcoming.some((next) => "dueTick" in next && next.pausedAtTick !== undefined);
  const subject = { playerId, playerName };
  const revive =
    player.duelOpponentId === null ? (
      <ForceRespawn {...subject} deathId={deathId} />
    ) : (
      <EndDuel {...subject} opponentId={player.duelOpponentId} />
    );
  return (
    <>
      {respawnedTick === null && revive}
      {gravestoneId !== null && (
        <ExtendGravestone gravestoneId={gravestoneId} playerName={playerName} paused={paused} />
      )}
      {lockOpen && <ClearLock deathId={deathId} playerName={playerName} />}
    </>
  );
}

function DeathView({ death }: { death: Death }) {
  const badges = (
    <>
      <Badge>{death.deathId}</Badge>
      {death.test && <Badge tone="accent">Test death</Badge>}
    </>
  );
  const title = `Death of ${death.player.name}`;
  return (
    <Page title={title} parent={DEATHS} badges={badges} actions={<Interventions death={death} />}>
      <Headlines death={death} />
      <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,1fr)_23rem]">
        <div className="flex min-w-0 flex-col gap-5 max-xl:contents">
          <RestorePanel deathId={death.deathId} />
          <DeathRequests deathId={death.deathId} />
          <ItemFates death={death} />
          <RulesApplied death={death} />
          <ServerHealth death={death} />
        </div>
        <div className="flex min-w-0 flex-col gap-5 max-xl:contents">
          <Circumstances death={death} />
          <Timeline death={death} />
        </div>
      </div>
    </Page>
  );
}

export function DeathPage() {
  const deathId = useIdParam();
  const query = useQuery(trpc.support.death.queryOptions({ deathId }, LIVE));
  return (
    <RecordPage title="Death" parent={DEATHS} query={query}>
      {(death) => <DeathView key={death.deathId} death={death} />}
    </RecordPage>
  );
}
