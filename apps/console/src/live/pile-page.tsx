"use client";

import { totalValue } from "@sexton/sim";
import { useQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import type { Outputs } from "../ui/api";
import { LIVE, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { formatNumber, formatPosition, plural } from "../ui/format";
import { Item } from "../ui/item";
import { IdLink, useIdParam } from "../ui/links";
import { Page, Section } from "../ui/page";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import { type Column, Table } from "../ui/table";
import { Countdown } from "../ui/time";
import { PlaceSection, PlayerLink, valueColumn } from "./cells";
import { PileHistory } from "./pile-history";

type Pile = Outputs["live"]["pile"];
type Stack = Pile["stacks"][number];

const PARENT = { href: "/piles", label: "Piles" };

function Taker({ stack: { owner, lootProtectionTick, turnsPublic, test } }: { stack: Stack }) {
  if (!owner || lootProtectionTick === null) return test ? <Badge>Test players</Badge> : "Anyone";
  return (
    <>
      Only <PlayerLink {...owner} test={test} />
      <div className="text-xs">{turnsPublic ? <Countdown dueTick={lootProtectionTick} /> : "until it despawns"}</div>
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
  { header: "Who can take it", width: 164, wrap: true, cell: (stack) => <Taker stack={stack} /> },
  { header: "Despawns", width: 132, cell: (stack) => <Countdown dueTick={stack.despawnTick} /> },
  { ...valueColumn((stack) => [stack.item]), secondary: true },
];

function PileView({ pile: { place, stacks } }: { pile: Pile }) {
  const worth = formatNumber(totalValue(stacks.map((stack) => stack.item)));
  const bare = (
    <Empty icon={Layers} title="Nothing lies here now">
      The history below says where everything went.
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
      <PileHistory tileKey={place.tileKey} />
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
