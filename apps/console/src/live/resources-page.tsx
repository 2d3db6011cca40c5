"use client";

import { useQuery } from "@tanstack/react-query";
import { Pickaxe } from "lucide-react";
import { parseAsString, parseAsStringLiteral } from "nuqs";
import { mapHref } from "../map/view-in-url";
import type { Outputs } from "../ui/api";
import { LIVE_LIST, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { FilterBar, NoMatches, SelectFilter, TextFilter } from "../ui/filters";
import { formatPosition } from "../ui/format";
import { Link } from "../ui/links";
import { Page } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import { useCan } from "../ui/status";
import type { Column } from "../ui/table";
import { Countdown } from "../ui/time";
import { useList } from "../ui/use-list";
import { RespawnResource } from "./actions";
import { Whereabouts } from "./cells";

type Node = Outputs["live"]["nodes"]["rows"][number];

const STATES = [
  { value: "available", label: "Available" },
  { value: "depleted", label: "Depleted" },
] as const;
const FILTERS = {
  node: parseAsString,
  resource: parseAsString,
  state: parseAsStringLiteral(STATES.map((state) => state.value)),
};

function State({ respawnTick }: Pick<Node, "respawnTick">) {
  if (respawnTick === null) return <span className="text-muted">Available</span>;
  return (
    <span className="flex items-center gap-2">
      <Badge>Depleted</Badge>
      <Countdown dueTick={respawnTick} />
    </span>
  );
}

const COLUMNS: Column<Node>[] = [
  { header: "Resource", cell: (node) => node.name },
  {
    header: "Node",
    secondary: true,
    cell: ({ nodeId }) => (
      <span title={nodeId} className="text-muted">
        {nodeId}
      </span>
    ),
  },
  {
    header: "Needs",
    width: 136,
    secondary: true,
    cell: ({ skill, levelRequired }) => (
      <span className="capitalize">
        {skill ?? "level"} {levelRequired}
      </span>
    ),
  },
  { header: "Place", secondary: true, cell: (node) => <Whereabouts place={node.place} /> },
  {
    header: "Tile",
    width: 132,
    wrap: true,
    cell: ({ place }) => (
      <Link href={mapHref(place)} className="link">
        {formatPosition(place)}
      </Link>
    ),
  },
  { header: "State", width: 270, cell: (node) => <State respawnTick={node.respawnTick} /> },
];

const RESPAWN_COLUMN: Column<Node> = {
  header: "Action",
  hideHeader: true,
  width: 104,
  align: "right",
  cell: ({ nodeId, name, depletedAtTick }) =>
    depletedAtTick !== null && <RespawnResource {...{ nodeId, depletedAtTick, name }} size="small" />,
};

export function ResourcesPage() {
  const { filters, paging, bind, filtered, clear } = useList(FILTERS);
  const input = { nodeId: filters.node, resourceId: filters.resource, state: filters.state, cursor: paging.cursor };
  const query = useQuery(trpc.live.nodes.queryOptions(input, LIVE_LIST));
  const { data: kinds = [] } = useQuery(trpc.live.resourceKinds.queryOptions());
  const columns = useCan("respawnResource") ? [...COLUMNS, RESPAWN_COLUMN] : COLUMNS;
  const none = (
    <Empty icon={Pickaxe} title="No resource nodes">
      Nodes come from the areas in the manifests, or are placed by the game.
    </Empty>
  );
  return (
    <Page title="Resources" description="Every node that players gather from, and when the depleted ones come back.">
      <FilterBar>
        <TextFilter label="Node id" {...bind("node")} />
        <SelectFilter
          label="Resource"
          any="Any resource"
          options={kinds.map(({ id, name }) => ({ value: id, label: name }))}
          {...bind("resource")}
        />
        <SelectFilter label="State" any="Any state" options={STATES} {...bind("state")} />
      </FilterBar>
      <div className="card overflow-hidden">
        <PagedTable
          label="Resources"
          query={query}
          paging={paging}
          columns={columns}
          rowKey={(node) => node.nodeId}
          empty={filtered ? <NoMatches clear={clear} /> : none}
        />
      </div>
    </Page>
  );
}
