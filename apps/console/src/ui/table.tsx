"use client";

import { type Key, type ReactNode, useEffect, useRef, useState } from "react";
import { useHoldSteady } from "./steady";

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** In pixels. Columns without one share the rest. Widths never follow content, so a refresh moves nothing. */
  width?: number;
  align?: "right";
  /** Long text runs on to more lines. Otherwise it is cut short. */
  wrap?: boolean;
  /** Left out when the table is narrow, as on a tablet. */
  secondary?: boolean;
  /** Only screen readers get the header, as for a column of buttons. */
  hideHeader?: boolean;
}

export interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => Key;
  /** Shown in place of a table with no rows. */
  empty?: ReactNode;
}

const AIM_MS = 1500;

/** Holds the rows still while the pointer moves over them, so that a click lands on the row it was aimed at. */
function useHoldWhileAiming(): () => void {
  const [aiming, setAiming] = useState(false);
  const timer = useRef<number>(undefined);
  useHoldSteady(aiming);
  useEffect(() => () => window.clearTimeout(timer.current), []);
  return () => {
    setAiming(true);
    window.clearTimeout(timer.current);
    timer.current = window.setTimeout(() => setAiming(false), AIM_MS);
  };
}

function cellClass({ align, secondary }: Pick<Column<unknown>, "align" | "secondary">): string {
  return `px-3 first:pl-4 last:pr-4 ${align ? "text-right" : "text-left"} ${secondary ? "@max-4xl:hidden" : ""}`;
}

export function Table<Row>({ label, columns, rows, rowKey, empty }: TableProps<Row>) {
  const onPointerMove = useHoldWhileAiming();
  if (rows.length === 0 && empty) return empty;
  return (
    <div className="@container">
      <table aria-label={label} className="w-full table-fixed">
        <thead>
          <tr className="h-8.5 bg-subtle text-muted text-xs">
            {columns.map((column) => (
              <th
                key={column.header}
                scope="col"
                style={{ width: column.width }}
                className={`font-medium ${cellClass(column)}`}
              >
                <span className={column.hideHeader ? "sr-only" : ""}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody onPointerMove={onPointerMove}>
          {rows.map((row) => (
            <tr key={rowKey(row)} className="h-10 border-t hover:bg-subtle">
              {columns.map((column) => (
                <td
                  key={column.header}
                  className={`py-1.5 ${column.wrap ? "wrap-anywhere" : "truncate"} ${cellClass(column)}`}
                >
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
