"use client";

import { useQuery } from "@tanstack/react-query";
import { trpc } from "../ui/api";
import { formatNumber, plural } from "../ui/format";
import { IdLink } from "../ui/links";
import { Page, Section, Stat, Stats } from "../ui/page";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import { type Column, Table } from "../ui/table";
import { amountColumn, ChartSection, MarksSection, PLAYER_COLUMN, ReasonsSection } from "./flow-sections";
import { CatchingUp, PeriodPicker, REFRESHED, usePeriod } from "./period";
import { type Economy, totalOf } from "./wording";

const ITEM_COLUMNS: Column<Economy["items"][number]>[] = [
  {
    header: "Item",
    wrap: true,
    cell: ({ itemId, name }) => (
      <IdLink kind="item" id={itemId}>
        {name}
      </IdLink>
    ),
  },
  amountColumn("Created", ({ created }) => created),
  amountColumn("Net gain", ({ created, destroyed }) => created - destroyed),
];

const PLAYER_COLUMNS: Column<Economy["players"][number]>[] = [
  PLAYER_COLUMN,
  amountColumn("Created for them", ({ created }) => created),
  amountColumn("Net gain", ({ gained }) => gained),
];

function aboutMarks({ marks, markCount, hoursToLearn }: Economy): string | undefined {
  if (markCount > marks.length) return `The largest ${marks.length} of ${formatNumber(markCount)}`;
  if (hoursToLearn === 0) return undefined;
  return `Usual rates are known after ${plural(hoursToLearn, "more hour")} of play. A reward paid twice is marked already.`;
}

export function EconomyPage() {
  const query = useQuery(trpc.economy.overview.queryOptions(usePeriod().input, REFRESHED));
  return (
    <RecordPage query={query} title="Economy">
      {(economy) => <EconomyView economy={economy} />}
    </RecordPage>
  );
}

function EconomyView({ economy }: { economy: Economy }) {
  const { flows, progress, marks, markedHoursMs, items, players } = economy;
  const [created, destroyed] = [totalOf(flows, "created"), totalOf(flows, "destroyed")];
  return (
    <Page
      title="Economy"
      description="What came into the world and what left it, at the prices of the time."
      actions={<PeriodPicker flows={flows} progress={progress} />}
    >
      <CatchingUp progress={progress} />
      <Stats>
        <Stat label="Created" value={formatNumber(created)} />
        <Stat label="Destroyed" value={formatNumber(destroyed)} />
        <Stat label="Net" value={formatNumber(created - destroyed)} />
        <Stat label="Hours marked" value={markedHoursMs.length} />
      </Stats>
      <ChartSection measure="Value" flows={flows} markedHoursMs={markedHoursMs} />
      <MarksSection marks={marks} description={aboutMarks(economy)} />
      <div className="grid items-start gap-5 xl:grid-cols-2">
        <Section title="Items that gained most" flush>
          <Table
            label="Items that gained most"
            columns={ITEM_COLUMNS}
            rows={items}
            rowKey={({ itemId }) => itemId}
            empty={<Empty title="No item gained" />}
          />
        </Section>
        <Section title="Players who gained most" flush>
          <Table
            label="Players who gained most"
            columns={PLAYER_COLUMNS}
            rows={players}
            rowKey={({ playerId }) => playerId}
            empty={<Empty title="No player gained" />}
          />
        </Section>
      </div>
      <ReasonsSection measure="Value" flows={flows} />
    </Page>
  );
}
