import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { WorldLink } from "../../ledger/places";
import { LIVE, type Outputs, trpc } from "../../ui/api";
import { Badge, type Tone } from "../../ui/badge";
import { formatList } from "../../ui/format";
import { ItemSummary } from "../../ui/item";
import { hrefOf, Link } from "../../ui/links";
import { Section } from "../../ui/page";
import { QueryView } from "../../ui/query-view";
import { Time } from "../../ui/time";
import { InWorld, MissingWorlds } from "../../ui/worlds";
import { CallBackButton, type Character } from "./call-back";

type Found = Outputs["fleet"]["whereabouts"];

/** A world's name, which leads to the player's page there. */
export function PlayerIn({ world, playerId }: { world: string; playerId: string }) {
  return <WorldLink world={world} href={hrefOf("player", playerId)} />;
}

const UNREAD: Record<Exclude<Character["reach"], "read">, string> = {
  silent: "isn't answering",
  closed: "your role leaves out",
  unlisted: "this console doesn't know",
};

function describe(character: Character): { tone: Tone; label: string; text: ReactNode } {
  const { playerId, state, worldId, fromWorld, hop, sightings, reach } = character;
  const world = <PlayerIn world={worldId} playerId={playerId} />;
  const check = (
    <>
      The{" "}
      <Link href="/fleet-check" className="link">
        fleet check
      </Link>{" "}
      says what to do.
    </>
  );
  const living = sightings.filter(({ status }) => status === "here").map((sighting) => sighting.worldId);
  if (state === "tie")
    return {
      tone: "bad",
      label: "In dispute",
      text: (
        <>
          The worlds disagree about hop {hop}. {check}
        </>
      ),
    };
  if (state === "two") {
    const stale = formatList(living.filter((id) => id !== worldId));
    return {
      tone: "bad",
      label: "In two worlds",
      text: (
        <>
          Hop {hop} took them to {world}, but a stale copy lives in {stale}. {check}
        </>
      ),
    };
  }
  if (reach !== "read" || state === "unknown") {
    const text = `Hop ${hop} was to ${worldId}, which ${UNREAD[reach === "read" ? "silent" : reach]}. They may have arrived, and gone on from there.`;
    return { tone: "warn", label: `Left for ${worldId}`, text };
  }
  switch (state) {
    case "in":
      return {
        tone: "good",
        label: `In ${worldId}`,
        text:
          hop === 0 ? (
            <>They have never left {world}.</>
          ) : (
            <>
              They are in {world}, since hop {hop}.
            </>
          ),
      };
    case "between": {
      const text = `They left ${fromWorld} on hop ${hop}, and have not arrived in ${worldId}. The transfer has all that they held.`;
      return { tone: "warn", label: "Between worlds", text };
    }
    case "merged":
      return { tone: "neutral", label: "Merged", text: <>A namesake arrived in {world}, and took over their items.</> };
    case "none":
      return {
        tone: "bad",
        label: "In no world",
        text: (
          <>
            Hop {hop} took them to {world}, where they don't live. {check}
          </>
        ),
      };
  }
}

function CharacterLine({ character, name, hasNamesake }: { character: Character; name: string; hasNamesake: boolean }) {
  const { tone, label, text } = describe(character);
  const { home, callBack, fromWorld, worldId } = character;
  return (
    <li className="flex flex-wrap items-start justify-between gap-2">
      <div className="wrap-anywhere min-w-0 flex-1 basis-64">
        <Badge tone={tone}>{label}</Badge>{" "}
        {hasNamesake && <span className="text-muted">The character from {home}: </span>}
        {text}
        {callBack && (
          <p className="mt-1 text-warn">
            <bdi>{callBack.actor}</bdi> called them back at <Time timeMs={callBack.askedAtMs} />. That waits until{" "}
            {worldId} and {fromWorld} are both up and take hops.
          </p>
        )}
      </div>
      {!callBack && <CallBackButton character={character} name={name} />}
    </li>
  );
}

function LeftBehind({ found: { waiting, parcels }, playerId }: { found: Found; playerId: string }) {
  return (
    <>
      {waiting.map(({ worldId, items }) => (
        <li key={worldId}>
          <Badge tone="accent">Left behind</Badge> Waiting in <PlayerIn world={worldId} playerId={playerId} /> to be
          sent after them:{" "}
          <InWorld id={worldId}>
            <ItemSummary items={items} most={3} />
          </InWorld>
        </li>
      ))}
      {parcels.map(({ parcelId, fromWorld, toWorld, items }) => (
        <li key={parcelId}>
          <Badge tone="accent">On its way</Badge> A parcel from {fromWorld} has yet to reach {toWorld}:{" "}
          <InWorld id={fromWorld}>
            <ItemSummary items={items} most={3} />
          </InWorld>
        </li>
      ))}
    </>
  );
}

export function Whereabouts({ playerId, name }: { playerId: string; name: string }) {
  const query = useQuery(trpc.fleet.whereabouts.queryOptions({ playerId }, LIVE));
  return (
    <Section title="Where they are" flush>
      <QueryView query={query}>
        {(found) => (
          <div className="flex flex-col gap-2 px-4 py-3">
            <ul className="flex flex-col gap-2">
              {found.characters.map((character) => (
                <CharacterLine
                  key={character.home}
                  hasNamesake={found.characters.length > 1}
                  {...{ character, name }}
                />
              ))}
              <LeftBehind found={found} playerId={playerId} />
            </ul>
            <MissingWorlds missing={found.missing} />
          </div>
        )}
      </QueryView>
    </Section>
  );
}
