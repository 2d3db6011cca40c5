"use client";

import { ChevronRight } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Link } from "./links";
import { usePageWorldId } from "./worlds";

interface PageProps {
  title: string;
  description?: ReactNode;
  /** The list that a detail page belongs to. */
  parent?: { href: string; label: string };
  badges?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A page's header, above its sections. */
export function Page({ title, description, parent, badges, actions, children }: PageProps) {
  const worldId = usePageWorldId();
  return (
    <div className="mx-auto flex w-full max-w-360 flex-col gap-5 px-5 py-6 lg:px-8">
      <title>{[title, worldId, "Sexton"].filter(Boolean).join(" · ")}</title>
      <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-72">
          {parent && (
            <Link href={parent.href} className="mb-1 inline-flex items-center gap-0.5 text-muted hover:text-ink">
              {parent.label}
              <ChevronRight className="size-3.5" />
            </Link>
          )}
          <div className="flex flex-wrap items-center gap-2">
            <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
            {badges}
          </div>
          {description && <p className="mt-0.5 text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** Runs the content to the edges, as a table or a map should. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

export function Section({ title, description, actions, flush, className = "", children }: SectionProps) {
  const titleId = useId();
  return (
    <section aria-labelledby={titleId} className={`card min-w-0 overflow-hidden ${className}`}>
      <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-1 border-b px-4 py-2">
        <div className="flex min-w-0 flex-wrap items-baseline gap-x-2">
          <h2 id={titleId} className="font-semibold">
            {title}
          </h2>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      <div className={flush ? "" : "p-4"}>{children}</div>
    </section>
  );
}

/** Labelled values: a list of `Fact`s. */
export function Facts({ children }: { children: ReactNode }) {
  return <dl className="grid grid-cols-[max-content_minmax(0,1fr)] items-baseline gap-x-6 gap-y-2.5">{children}</dl>;
}

export function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}

/** A row of headline figures: a list of `Stat`s. */
export function Stats({ children }: { children: ReactNode }) {
  return <div className="card flex flex-wrap gap-px overflow-hidden bg-line">{children}</div>;
}

export function Stat({
  label,
  value,
  note,
  href,
}: {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  href?: string;
}) {
  const tile = "flex-1 basis-32 bg-surface px-4 py-3.5";
  const content = (
    <>
      <div className="text-muted">{label}</div>
      <div className="mt-1 font-semibold text-2xl tabular-nums tracking-tight">{value}</div>
      {note && <div className="mt-0.5 text-muted text-xs tabular-nums">{note}</div>}
    </>
  );
  if (!href) return <div className={tile}>{content}</div>;
  return (
    <Link href={href} className={`${tile} -outline-offset-2 hover:bg-subtle`}>
      {content}
    </Link>
  );
}
