"use client";

import { useQuery } from "@tanstack/react-query";
import type { Outputs } from "../ui/api";
import { LIVE, trpc } from "../ui/api";
import { IdLink, TileLink, useIdParam } from "../ui/links";
import { Fact, Facts, Page } from "../ui/page";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import { Countdown, TickTime } from "../ui/time";
import { ClearLock, ForceRespawn } from "./actions";
import { DetailLayout, ItemsSection, PlayerLink } from "./cells";
import { StageBadge } from "./lock-stage";

type Lock = Outputs["live"]["lock"];

const PARENT = { href: "/locks", label: "Death locks" };
const DUE_LABELS = { dead: "Respawns", gravestone: "Gravestone falls" };

function LockFacts({ lock }: { lock: Lock }) {
  const { stage, cleared, place, pileDespawnTick } = lock;
  return (
    <Facts>
      <Fact label="Player">
        <PlayerLink {...lock} />
      </Fact>
      <Fact label="Death">
        <IdLink kind="death" id={lock.deathId} />
      </Fact>
      <Fact label="Died">
        <TickTime tick={lock.tick} timeMs={lock.timeMs} />
      </Fact>
      <Fact label="Killed by">{lock.killedBy}</Fact>
      {stage?.name === "gravestone" && (
        <Fact label="Gravestone">
          <IdLink kind="gravestone" id={stage.gravestoneId} />
        </Fact>
      )}
      {stage && stage.name !== "ground" && stage.dueTick !== null && (
        <Fact label={DUE_LABELS[stage.name]}>
          <Countdown {...stage} dueTick={stage.dueTick} />
        </Fact>
      )}
      {(pileDespawnTick !== null || place.zoneType === "WILDERNESS") && (
        <Fact label="Pile">
          <TileLink tileKey={place.tileKey} />
        </Fact>
      )}
      {pileDespawnTick !== null && (
        <Fact label="Last item despawns">
          <Countdown dueTick={pileDespawnTick} />
        </Fact>
      )}
      {cleared && (
        <Fact label="Cleared">
          <TickTime {...cleared} />
        </Fact>
      )}
    </Facts>
  );
}

function LockView({ lock }: { lock: Lock }) {
  const { deathId, playerId, playerName, stage } = lock;
  const actions = stage && (
    <>
      <ClearLock deathId={deathId} playerName={playerName} />
      {stage.name === "dead" && (
        <ForceRespawn deathId={deathId} playerId={playerId} playerName={playerName} variant="primary" />
      )}
    </>
  );
  const nothingAtStake = (
    <Empty title="Nothing is at stake">
      See <IdLink kind="death" id={deathId} /> for where each item went.
    </Empty>
  );
  return (
    <Page title={`${playerName}'s death lock`} parent={PARENT} badges={<StageBadge stage={stage} />} actions={actions}>
      <DetailLayout place={lock.place} facts={<LockFacts lock={lock} />}>
        <div className="grid items-start gap-5 xl:grid-cols-2">
          <ItemsSection title="At stake" items={lock.atStake} empty={nothingAtStake} />
          <ItemsSection title="Kept on death" items={lock.kept} empty={<Empty title="Nothing was kept" />} />
        </div>
      </DetailLayout>
    </Page>
  );
}

export function LockPage() {
  const query = useQuery(trpc.live.lock.queryOptions({ deathId: useIdParam() }, LIVE));
  return (
    <RecordPage title="Death lock" parent={PARENT} query={query}>
      {(lock) => <LockView lock={lock} />}
    </RecordPage>
  );
}
