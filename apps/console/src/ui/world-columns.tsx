"use client";

import type { Column } from "./table";
import { InWorld, useHasWorldsFile, WorldBadge } from "./worlds";

/** For rows of several worlds: each row's links lead to its own, and on a fleet's console a second column names it. */
export function useWorldColumns<Row extends { worldId: string | null }>(columns: Column<Row>[], { badge = true } = {}) {
  const placed = columns.map((column): Column<Row> => {
    const cell = (row: Row) => {
      const content = column.cell(row);
      return row.worldId === null ? content : <InWorld id={row.worldId}>{content}</InWorld>;
    };
    return { ...column, cell };
  });
  const world: Column<Row> = {
    header: "World",
    width: 96,
    cell: ({ worldId }) => worldId && <WorldBadge id={worldId} />,
  };
  return useHasWorldsFile() && badge ? placed.toSpliced(1, 0, world) : placed;
}
