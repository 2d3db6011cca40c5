"use client";

import type { ComponentProps, ReactNode } from "react";
import { Page } from "./page";
import { type Query, QueryView } from "./query-view";

interface RecordPageProps<Data> extends Pick<ComponentProps<typeof Page>, "title" | "parent"> {
  query: Query<Data>;
  /** Renders the whole `Page`, once there is a record. */
  children: (data: Data) => ReactNode;
}

/** A page about one record, which has a plain header while that loads, or if it can't be found. */
export function RecordPage<Data>({ query, title, parent, children }: RecordPageProps<Data>) {
  const view = <QueryView query={query}>{children}</QueryView>;
  if (query.data !== undefined) return view;
  return (
    <Page title={title} parent={parent}>
      <div className="card">{view}</div>
    </Page>
  );
}
