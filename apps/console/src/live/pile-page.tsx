"use client";

import { useQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import { LIVE, trpc } from "../frame/api";
import type { Outputs } from "../server/root";
import { Badge } from "../ui/badge";
import { formatNumber, formatPosition, plural } from "../ui/format";
import { Item, totalValue } from "../ui/item";
import { IdLink } from "../ui/links";
import { Page, Section } from "../ui/page";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import { type Column, Table } from "../ui/table";
import { Countdown } from "../ui/time";
import { useIdParam } from "../ui/use-id-param";
import { PlaceSection, PlayerLink, valueColumn } from "./cells";

type Pile = Outputs["live"]["pile"];
type Stack = Pile["stacks"][number];

const PARENT = { href: "/piles", label: "Piles" };

function Taker({ stack: { owner, lootProtectionTick, test } }: { stack: Stack }) {
  if (!owner || lootProtectionTick === null) return test ? <Badge>Test players</Badge> : "Anyone";
  return (
    <>
      Only <PlayerLink {...owner} test={test} />
      <div className="text-xs">
        <Countdown dueTick={lootProtectionTick} />
      </div>
    </>
  );
}

function Origin({ stack: { deathIds, owner } }: { stack: Stack }) {
  if (deathIds.length === 0) return owner ? <PlayerLink {...owner} /> : <span className="text-muted">The game</span>;
  return deathIds.map((deathId) => (
    <div key={deathId}>
      <IdLink kind="death" id={deathId} />
    </div>
  ));
}

const COLUMNS: Column<Stack>[] = [
  { header: "Item", wrap: true, cell: (stack) => <Item {...stack.item} /> },
  {
    header: "Stack",
    width: 150,
    secondary: true,
    cell: (stack) => <span className="text-muted">{stack.entityId}</span>,
  },
  { header: "From", cell: (stack) => <Origin stack={stack} /> },
  { header: "Who can take it", width: 180, wrap: true, cell: (stack) => <Taker stack={stack} /> },
  { header: "Despawns", width: 196, cell: (stack) => <Countdown dueTick={stack.despawnTick} /> },
  { ...valueColumn((stack) => [stack.item]), secondary: true },
];

function PileView({ pile: { place, stacks } }: { pile: Pile }) {
  const worth = formatNumber(totalValue(stacks.map((stack) => stack.item)));
  const bare = (
    <Empty icon={Layers} title="Nothing lies here now">
      Whatever was here has been picked up or has despawned.
    </Empty>
  );
  return (
    <Page title={`Pile at ${formatPosition(place)}`} parent={PARENT}>
      <Section
        title="Stacks"
        description="Newest first"
        actions={
          stacks.length > 0 && (
            <span className="text-muted tabular-nums">{`${plural(stacks.length, "stack")}, worth ${worth}`}</span>
          )
        }
        flush
      >
        <Table label="Stacks" columns={COLUMNS} rows={stacks} rowKey={(stack) => stack.entityId} empty={bare} />
      </Section>
      <PlaceSection place={place} />
    </Page>
  );
}

export function PilePage() {
  const query = useQuery(trpc.live.pile.queryOptions({ tileKey: useIdParam() }, LIVE));
  return (
    <RecordPage title="Pile" parent={PARENT} query={query}>
      {(pile) => <PileView pile={pile} />}
    </RecordPage>
  );
}
