"use client";

import { type Key, type ReactNode, useEffect, useRef, useState } from "react";
import { useHoldSteady } from "./steady";
import { layoutFor, type TableLayout } from "./table-layout";
import { useSize } from "./use-size";

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** In pixels. Columns without one share the rest. Widths never follow content, so a refresh moves nothing. */
  width?: number;
  align?: "right";
  /** It holds long text, so without a `width` it gets a line of its own on a phone. No column cuts its text. */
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

type Look = Omit<Column<unknown>, "cell">;

function cellClass({ align, secondary }: Look, layout: TableLayout): string {
  if (secondary && layout !== "full") return "hidden";
  return layout === "flowing" ? "" : `px-3 first:pl-4 last:pr-4 ${align ? "text-right" : "text-left"}`;
}

const FLOWING_ROW = "flex flex-wrap items-baseline gap-x-4 px-4 py-1.5 first:border-t-0";
const FLOWING_LABEL = "before:mr-1.5 before:text-muted before:text-xs before:content-[attr(data-label)]";

function flowingCellClass({ width, wrap, hideHeader }: Look): string {
  const ownLine = width === undefined && wrap;
  return `min-w-0 py-0.5 empty:hidden ${ownLine ? "w-full" : hideHeader ? "" : FLOWING_LABEL}`;
}

export function Table<Row>({ label, columns, rows, rowKey, empty }: TableProps<Row>) {
  const onPointerMove = useHoldWhileAiming();
  const [frameRef, size] = useSize();
  if (rows.length === 0 && empty) return empty;
  const layout = size ? layoutFor(columns, size.width) : "full";
  const flowing = layout === "flowing";
  return (
    <div ref={frameRef} className="@container">
      <table aria-label={label} className={`w-full table-fixed ${flowing ? "block" : ""}`}>
        <thead className={flowing ? "sr-only" : ""}>
          <tr className="h-8.5 bg-subtle text-muted text-xs">
            {columns.map((column) => (
              <th
                key={column.header}
                scope="col"
                style={{ width: column.width }}
                className={`font-medium ${cellClass(column, layout)}`}
              >
                <span className={column.hideHeader ? "sr-only" : ""}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className={flowing ? "block" : ""} onPointerMove={onPointerMove}>
          {rows.map((row) => (
            <tr key={rowKey(row)} className={`border-t hover:bg-subtle ${flowing ? FLOWING_ROW : "h-10"}`}>
              {columns.map((column) => (
                <td
                  key={column.header}
                  data-label={column.header}
                  className={`wrap-anywhere ${flowing ? flowingCellClass(column) : "py-1.5"} ${cellClass(column, layout)}`}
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
