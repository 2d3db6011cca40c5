import { formatNumber, plural } from "../ui/format";
import { IdLink, Link } from "../ui/links";
import { Section } from "../ui/page";
import { PagedTable, type Paging } from "../ui/paged-table";
import { type Column, Table } from "../ui/table";
import { asRecipient, auditHref, type Whose } from "./audit-links";
import { type Figures, KIND_NAMES, KINDS, type Kind } from "./kinds";
import type { Activity } from "./report";

function figureColumns<Line extends { figures: Figures }>(
  activity: Activity,
  kinds: readonly Kind[],
  whose: (line: Line, kind: Kind) => Whose,
): Column<Line>[] {
  return kinds.map((kind) => ({
    header: KIND_NAMES[kind],
    width: 118,
    align: "right",
    cell(line) {
      const { count, value } = line.figures[kind];
      return (
        count > 0 && (
          <Link href={auditHref(activity, kind, whose(line, kind))} className="inline-block align-top">
            <span className="link block whitespace-nowrap tabular-nums">{formatNumber(value)}</span>{" "}
            <span className="block text-muted text-xs">{plural(count, "time")}</span>
          </Link>
        )
      );
    },
  }));
}

const none = (words: string) => <p className="px-4 py-3 text-muted">{words}</p>;

export function ByMember({ activity }: { activity: Activity }) {
  const columns: Column<Activity["members"][number]>[] = [
    { header: "Member", wrap: true, cell: ({ actor }) => <bdi className="font-medium">{actor}</bdi> },
    ...figureColumns<Activity["members"][number]>(activity, KINDS, ({ actor }) => ({ actor })),
  ];
  return (
    <Section title="By member" description="Whoever asked, or was named with the staff token." flush>
      <Table label="By member" columns={columns} rows={activity.members} rowKey={({ actor }) => actor} />
    </Section>
  );
}

type Pair = Activity["approvals"][number];

export function WhoApprovedWhom({ activity }: { activity: Activity }) {
  const pair = ({ actor, approvedBy }: Pair) => (
    <>
      <bdi className="font-medium">{approvedBy}</bdi> <span className="text-muted">approved</span>{" "}
      <bdi className="font-medium">{actor}</bdi>
    </>
  );
  const columns: Column<Pair>[] = [
    { header: "Members", wrap: true, cell: pair },
    ...figureColumns<Pair>(activity, KINDS, ({ actor, approvedBy }) => ({ actor, approvedBy })),
  ];
  return (
    <Section title="Who approved whom" flush>
      <Table
        label="Who approved whom"
        columns={columns}
        rows={activity.approvals}
        rowKey={({ actor, approvedBy }) => JSON.stringify([actor, approvedBy])}
        empty={none("Nothing in this period had a second person's approval.")}
      />
    </Section>
  );
}

type PlayerLine = Activity["recipients"]["rows"][number];

const PLAYER_LISTS = {
  recipients: {
    title: "By recipient",
    kinds: ["restore", "compensate", "confiscate"],
    whose: ({ playerId }: PlayerLine, kind: Kind) => asRecipient(playerId, kind),
    empty: "No player was given anything in this period.",
  },
  takenFrom: {
    title: "Taken from",
    kinds: ["confiscate", "reclaim"],
    whose: ({ playerId }: PlayerLine) => ({ player: playerId }),
    empty: "Nothing was confiscated or reclaimed in this period.",
  },
} as const;

interface ByPlayerProps {
  activity: Activity;
  list: keyof typeof PLAYER_LISTS;
  paging: Paging;
}

export function ByPlayer({ activity, list, paging }: ByPlayerProps) {
  const { title, kinds, whose, empty } = PLAYER_LISTS[list];
  const player = ({ playerId, name, worldId }: PlayerLine) => (
    <IdLink kind="player" id={playerId} world={worldId ?? undefined}>
      {name}
    </IdLink>
  );
  return (
    <Section title={title} description="Highest value first." flush>
      <PagedTable
        label={title}
        columns={[{ header: "Player", wrap: true, cell: player }, ...figureColumns<PlayerLine>(activity, kinds, whose)]}
        query={{ data: activity[list], error: null, refetch() {} }}
        rowKey={({ playerId }) => playerId}
        paging={paging}
        empty={none(empty)}
      />
    </Section>
  );
}
