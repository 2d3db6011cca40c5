import type { DeathSummary } from "@sexton/reader";
import { valueColumn } from "../live/cells";
import { Badge, ZoneBadge } from "../ui/badge";
import { ItemSummary } from "../ui/item";
import { IdLink } from "../ui/links";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";
import { Outcome } from "./fates";
import { Who } from "./players";

/** For the tables of deaths to choose from. */
export const DEATH_COLUMNS = {
  death: { header: "Death", width: 116, cell: ({ deathId }) => <IdLink kind="death" id={deathId} /> },
  time: { header: "When", width: 132, cell: ({ timeMs }) => <Time timeMs={timeMs} /> },
  player: {
    header: "Player",
    cell: ({ player, test }) => (
      <>
        {test && <Badge>Test</Badge>} <Who player={player} />
      </>
    ),
  },
  killer: { header: "Killed by", cell: ({ killedBy }) => <bdi>{killedBy}</bdi> },
  zone: { header: "Zone", width: 116, secondary: true, cell: ({ zoneType }) => <ZoneBadge zoneType={zoneType} /> },
  missing: { header: "Missing", secondary: true, cell: ({ missing }) => <ItemSummary items={missing} most={1} /> },
  outcome: { header: "Outcome", width: 168, cell: (death) => <Outcome death={death} /> },
  value: { ...valueColumn(({ missing }) => missing), header: "Value missing" },
} satisfies Record<string, Column<DeathSummary>>;
