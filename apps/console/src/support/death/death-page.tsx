"use client";

import { tileKeyOf } from "@sexton/sim";
import { useQuery } from "@tanstack/react-query";
import { RestorePanel } from "../../approvals/restore-panel";
import { LIVE, trpc } from "../../frame/api";
import { ClearLock, EndDuel, ExtendGravestone, ForceRespawn } from "../../live/actions";
import { Badge, ZoneBadge } from "../../ui/badge";
import { formatPosition, ZONE_NAMES } from "../../ui/format";
import { Fact, Facts, Page } from "../../ui/page";
import { RecordPage } from "../../ui/record-page";
import { TickTime } from "../../ui/time";
import { useIdParam } from "../../ui/use-id-param";
import { ZoneMap } from "../../ui/zone-map";
import { Who } from "../players";
import { TileLink } from "../tiles";
import { type Death, Headlines } from "./headlines";
import { ItemFates } from "./item-fates";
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
  const Revive = player.inDuel ? EndDuel : ForceRespawn;
  return (
    <>
      {respawnedTick === null && <Revive playerId={playerId} playerName={playerName} />}
      {gravestoneId !== null && <ExtendGravestone gravestoneId={gravestoneId} playerName={playerName} />}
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
          <ItemFates death={death} />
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
