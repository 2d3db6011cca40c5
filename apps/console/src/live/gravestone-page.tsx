"use client";

import { useQuery } from "@tanstack/react-query";
import type { Outputs } from "../ui/api";
import { LIVE, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { IdLink, useIdParam } from "../ui/links";
import { Fact, Facts, Page } from "../ui/page";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import { Countdown, TickTime } from "../ui/time";
import { ClearLock, ExtendGravestone } from "./actions";
import { DetailLayout, ItemsSection, PlayerLink } from "./cells";

type Gravestone = Outputs["live"]["gravestone"];

const PARENT = { href: "/gravestones", label: "Gravestones" };
const ENDINGS = {
  looted: { label: "Looted", story: "Its owner emptied it" },
  expired: { label: "Fallen", story: "Its items fell to the ground" },
  staff: { label: "Emptied by staff", story: "Staff sent its items to their owner" },
};

function GravestoneFacts({ stone }: { stone: Gravestone }) {
  const { removal } = stone;
  return (
    <Facts>
      <Fact label="Owner">
        <PlayerLink {...stone} />
      </Fact>
      <Fact label="Death">
        <IdLink kind="death" id={stone.deathId} />
      </Fact>
      <Fact label="Appeared">
        <TickTime tick={stone.spawnedTick} timeMs={stone.spawnedMs} />
      </Fact>
      {removal ? (
        <Fact label={ENDINGS[removal.cause].label}>
          <TickTime tick={removal.tick} timeMs={removal.timeMs} />
        </Fact>
      ) : (
        <Fact label="Falls">
          <Countdown dueTick={stone.expiresAtTick} pausedAtTick={stone.pausedAtTick} />
        </Fact>
      )}
      {removal?.cause === "expired" && (
        <Fact label="Pile">
          <IdLink kind="pile" id={stone.place.tileKey} />
        </Fact>
      )}
    </Facts>
  );
}

function GravestoneView({ stone }: { stone: Gravestone }) {
  const { gravestoneId, deathId, playerName, removal } = stone;
  const ending = removal && ENDINGS[removal.cause];
  const paused = stone.pausedAtTick !== undefined;
  const actions = !removal && (
    <>
      <ClearLock deathId={deathId} playerName={playerName} />
      <ExtendGravestone gravestoneId={gravestoneId} playerName={playerName} paused={paused} variant="primary" />
    </>
  );
  const gone = (
    <Empty title={ending?.story ?? "It is empty"}>
      See <IdLink kind="death" id={deathId} /> for where each item is now.
    </Empty>
  );
  const badge = ending ? (
    <Badge>{ending.label}</Badge>
  ) : (
    <Badge tone="accent">{paused ? "Paused while its owner is offline" : "Standing"}</Badge>
  );
  return (
    <Page title={`${playerName}'s gravestone`} parent={PARENT} badges={badge} actions={actions}>
      <DetailLayout place={stone.place} facts={<GravestoneFacts stone={stone} />}>
        <ItemsSection title="Contents" items={removal ? [] : stone.items} empty={gone} />
      </DetailLayout>
    </Page>
  );
}

export function GravestonePage() {
  const query = useQuery(trpc.live.gravestone.queryOptions({ gravestoneId: useIdParam() }, LIVE));
  return (
    <RecordPage title="Gravestone" parent={PARENT} query={query}>
      {(stone) => <GravestoneView stone={stone} />}
    </RecordPage>
  );
}
