"use client";

import { CircleAlert, Hourglass, Inbox, Lock, type LucideIcon, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { describeFailure } from "./api";
import { Button } from "./button";
import { Steady } from "./steady";

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon = Inbox, title, children }: EmptyProps) {
  return (
    <div className="flex flex-col items-center px-6 py-10 text-center">
      <span className="mb-3 grid size-9 place-items-center rounded-lg border bg-subtle text-muted">
        <Icon className="size-4" />
      </span>
      <p className="font-medium">{title}</p>
      {children && <div className="wrap-anywhere mt-0.5 max-w-md text-muted">{children}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div role="status" aria-label="Loading" aria-busy className="flex flex-col gap-4 p-5 motion-safe:animate-pulse">
      {["w-2/5", "w-4/5", "w-3/5", "w-2/3"].map((width) => (
        <div key={width} className={`h-3.5 rounded bg-hover ${width}`} />
      ))}
    </div>
  );
}

const EXPECTED_FAILURES: Record<string, EmptyProps> = {
  NOT_FOUND: { icon: SearchX, title: "Not found" },
  FORBIDDEN: { icon: Lock, title: "Not open to your role" },
  PRECONDITION_FAILED: { icon: Hourglass, title: "Waiting for the world" },
};

function Failure({ error, retry }: { error: unknown; retry: () => void }) {
  const { code, message } = describeFailure(error);
  const expected = EXPECTED_FAILURES[code];
  if (expected) return <Empty {...expected}>{message}</Empty>;
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title="This couldn't be loaded">
        <p>{message}</p>
        <Button className="mt-3 text-ink" onClick={retry}>
          Try again
        </Button>
      </Empty>
    </div>
  );
}

/** What these components need of a TanStack query. */
export interface Query<Data> {
  data: Data | undefined;
  error: unknown;
  errorUpdateCount?: number;
  refetch: () => unknown;
}

/** A query with no data forgets its error each time it tries again, which would flash the loading state. */
function useStandingError({ data, error, errorUpdateCount }: Query<unknown>): unknown {
  const [latest, setLatest] = useState(error);
  if (error != null && error !== latest) setLatest(error);
  return error ?? (data === undefined && errorUpdateCount ? latest : null);
}

/** A query's loading state, its error, or its data. Data that failed to refresh stays up, marked as old. */
export function QueryView<Data>({ query, children }: { query: Query<Data>; children: (data: Data) => ReactNode }) {
  const { data } = query;
  const error = useStandingError(query);
  if (data === undefined) return error ? <Failure error={error} retry={() => query.refetch()} /> : <Loading />;
  return (
    <>
      {error != null && (
        <p role="status" className="bg-warn/10 px-4 py-1.5 text-warn text-xs">
          This may be out of date. {describeFailure(error).message}
        </p>
      )}
      <Steady value={data}>{children}</Steady>
    </>
  );
}
