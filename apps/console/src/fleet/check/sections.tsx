// The lists of a fleet check. Each is left out when it is empty.
import { ActionDialog } from "../../ui/action-dialog";
import { api, type Outputs } from "../../ui/api";
import { Badge } from "../../ui/badge";
import { SelectField } from "../../ui/form";
import { formatNumber } from "../../ui/format";
import { IdLink } from "../../ui/links";
import { Section } from "../../ui/page";
import { FieldProblem } from "../../ui/read-number";
import { type Column, Table, type TableProps } from "../../ui/table";
import { Time } from "../../ui/time";
import { InWorld } from "../../ui/worlds";
import { PlayerIn } from "../player/whereabouts";

export type Check = NonNullable<Outputs["fleet"]["lastCheck"]>;
type RowOf<List extends "findings" | "parcels" | "duplicates" | "requests" | "differences"> =
  Check[List]["rows"][number];

function Rest({ list: { rows, total } }: { list: { rows: unknown[]; total: number } }) {
  if (rows.length === total) return null;
  return (
    <p className="border-t bg-subtle px-4 py-2 text-muted text-xs">
      This shows {formatNumber(rows.length)} of {formatNumber(total)}. <code>sexton fleet check</code> lists them all.
    </p>
  );
}

interface ListProps<Row> extends Pick<TableProps<Row>, "label" | "columns" | "rowKey"> {
  description?: string;
  list: { rows: Row[]; total: number };
}

function List<Row>({ description, list, ...table }: ListProps<Row>) {
  if (list.total === 0) return null;
  return (
    <Section title={table.label} description={description} flush>
      <Table {...table} rows={list.rows} />
      <Rest list={list} />
    </Section>
  );
}

function SettleButton({ finding: { playerId, home, hop, choices } }: { finding: RowOf<"findings"> }) {
  if (choices.length === 0) return null;
  return (
    <ActionDialog
      permission="mendFleet"
      label="Settle"
      size="small"
      danger
      title={`Choose where ${playerId} lives`}
      effect="The character stays in the world that you choose. Any other copy is retired, and all that it holds is destroyed."
      send={({ reason }, field) => {
        const keepWorld = field("keepWorld");
        if (keepWorld === "") throw new FieldProblem("keepWorld", "Choose a world.");
        return api.fleet.settleTie.mutate({ playerId, home, hop, keepWorld, reason }).then(() => keepWorld);
      }}
      done={(keepWorld) => `${playerId} lives in ${keepWorld}.`}
    >
      <SelectField name="keepWorld" label="World to keep" defaultValue="">
        <option value="">Choose…</option>
        {choices.map((worldId) => (
          <option key={worldId}>{worldId}</option>
        ))}
      </SelectField>
    </ActionDialog>
  );
}

const KINDS = { two: "In two worlds", none: "In no world", tie: "Tie" };

const CHARACTERS: Column<RowOf<"findings">>[] = [
  {
    header: "Character",
    width: 168,
    cell: ({ playerId, kind }) => (
      <>
        <bdi className="font-medium">{playerId}</bdi> <Badge tone="bad">{KINDS[kind]}</Badge>
      </>
    ),
  },
  {
    header: "What is wrong",
    wrap: true,
    cell: (finding) => (
      <div className="flex items-start justify-between gap-3">
        <p>
          {finding.problem} <span className="block text-muted">{finding.remedy}</span>
        </p>
        <SettleButton finding={finding} />
      </div>
    ),
  },
  {
    header: "Each world's word",
    width: 232,
    cell: ({ playerId, sightings }) =>
      sightings.map(({ worldId, status, toWorld, hop }) => (
        <p key={worldId}>
          <PlayerIn world={worldId} playerId={playerId} />: {status === "away" ? `in ${toWorld}` : status}, at hop {hop}
        </p>
      )),
  },
];

export function Characters({ check }: { check: Check }) {
  const rowKey = ({ playerId, home }: RowOf<"findings">) => `${home} ${playerId}`;
  return <List label="Characters" columns={CHARACTERS} list={check.findings} rowKey={rowKey} />;
}

function ItemId({ itemId, instanceId }: { itemId: string; instanceId?: string }) {
  return (
    <>
      <IdLink kind="item" id={itemId} />
      {instanceId !== undefined && (
        <span className="text-muted text-xs">
          {" "}
          id <IdLink kind="unit" id={instanceId} />
        </span>
      )}
    </>
  );
}

const PARCEL_TROUBLES: Record<RowOf<"parcels">["kind"], (parcel: RowOf<"parcels">) => string> = {
  not_arrived: ({ fromWorld, toWorld }) => `Sent from ${fromWorld}, and not received in ${toWorld}`,
  forgotten_by_source: ({ fromWorld, toWorld }) => `${fromWorld} has forgotten sending it to ${toWorld}`,
  forgotten_by_destination: ({ fromWorld, toWorld }) => `${toWorld} has forgotten receiving it from ${fromWorld}`,
};

const PARCELS: Column<RowOf<"parcels">>[] = [
  {
    header: "Player",
    width: 168,
    cell: ({ playerId, fromWorld }) => <IdLink kind="player" id={playerId} world={fromWorld} />,
  },
  { header: "What is wrong", wrap: true, cell: (parcel) => PARCEL_TROUBLES[parcel.kind](parcel) },
  {
    header: "Items",
    wrap: true,
    cell: ({ fromWorld, items }) => (
      <InWorld id={fromWorld}>
        {items.map((item) => (
          <p key={`${item.itemId} ${item.instanceId}`}>
            {formatNumber(item.quantity)} × <ItemId {...item} />
          </p>
        ))}
      </InWorld>
    ),
  },
];

export function Parcels({ check }: { check: Check }) {
  return <List label="Parcels" columns={PARCELS} list={check.parcels} rowKey={({ parcelId }) => parcelId} />;
}

const DUPLICATES: Column<RowOf<"duplicates">>[] = [
  {
    header: "Unit",
    wrap: true,
    cell: ({ itemId, instanceId }) => (
      <bdi>
        {itemId}, id {instanceId}
      </bdi>
    ),
  },
  {
    header: "Held in",
    wrap: true,
    cell: ({ instanceId, places }) =>
      places.map(({ worldId, holder }, index) => (
        <p key={index}>
          <IdLink kind="unit" id={instanceId} world={worldId}>
            {worldId}
          </IdLink>
          : <bdi>{holder}</bdi>
        </p>
      )),
  },
];

export function Duplicates({ check }: { check: Check }) {
  return (
    <List
      label="Units that exist twice"
      description={
        check.findings.total > 0
          ? "Mend first: those that a stale copy holds go with it."
          : "No mend can choose between them. Confiscate one of each."
      }
      columns={DUPLICATES}
      list={check.duplicates}
      rowKey={({ instanceId }) => instanceId}
    />
  );
}

const REQUESTS: Column<RowOf<"requests">>[] = [
  {
    header: "Request",
    width: 104,
    cell: ({ id, worldId }) => <IdLink kind="request" id={String(id)} world={worldId} />,
  },
  { header: "World", width: 148, cell: ({ worldId }) => worldId },
  {
    header: "Player",
    cell: ({ playerId, worldId }) => <IdLink kind="player" id={playerId} world={worldId} />,
  },
  { header: "Value", width: 132, align: "right", cell: ({ value }) => formatNumber(value) },
];

export function Requests({ check }: { check: Check }) {
  return (
    <List
      label="Forgotten requests"
      description="They were delivered, and their world has gone back to before that."
      columns={REQUESTS}
      list={check.requests}
      rowKey={({ id }) => id}
    />
  );
}

const DIFFERENCES: Column<RowOf<"differences">["items"][number]>[] = [
  { header: "Item", wrap: true, cell: (item) => <ItemId {...item} /> },
  { header: "In the copy", width: 120, align: "right", cell: ({ inCopy }) => formatNumber(inCopy) },
  { header: "In the transfer", width: 120, align: "right", cell: ({ inTransfer }) => formatNumber(inTransfer) },
];

function Difference({ copy }: { copy: RowOf<"differences"> }) {
  const { playerId, worldId, retiredAtMs, transferHop, items } = copy;
  return (
    <InWorld id={worldId}>
      <h3 className="wrap-anywhere border-t px-4 py-2 first:border-t-0">
        <IdLink kind="player" id={playerId} /> in {worldId},{" "}
        {retiredAtMs === null ? (
          "not yet retired"
        ) : (
          <>
            retired at <Time timeMs={retiredAtMs} />
          </>
        )}
        <span className="text-muted">
          {" · "}
          {transferHop === null ? "no world keeps the transfer" : `against hop ${transferHop}`}
        </span>
      </h3>
      <Table
        label={`Differences of ${playerId} in ${worldId}`}
        columns={DIFFERENCES}
        rows={items}
        rowKey={({ itemId, instanceId }) => `${itemId} ${instanceId}`}
        empty={<p className="px-4 pb-2 text-muted">They are the same.</p>}
      />
    </InWorld>
  );
}

export function Differences({ check: { differences } }: { check: Check }) {
  if (differences.total === 0) return null;
  const description =
    "A restore undid these trades. More in the transfer may now exist twice, and more in the copy may be owed to someone.";
  return (
    <Section title="Stale copies, against what left" description={description} flush>
      {differences.rows.map((copy) => (
        <Difference key={JSON.stringify([copy.worldId, copy.playerId, copy.home, copy.retiredAtMs])} copy={copy} />
      ))}
      <Rest list={differences} />
    </Section>
  );
}
