"use client";

import { SearchX } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Button } from "./button";
import { Empty } from "./query-view";

export function FilterBar({ children }: { children: ReactNode }) {
  return <search className="flex flex-wrap items-center gap-2">{children}</search>;
}

/** The empty state of a list whose filters leave nothing. */
export function NoMatches({ clear }: { clear: () => void }) {
  return (
    <Empty icon={SearchX} title="Nothing matches these filters">
      <Button className="mt-2.5 text-ink" onClick={clear}>
        Clear filters
      </Button>
    </Empty>
  );
}

/** A filter's value as nuqs gives it: null when it is not set. */
interface FilterProps<Value> {
  label: string;
  value: Value | null;
  onChange: (value: Value | null) => void;
}

const TYPING_PAUSE_MS = 250;

export function TextFilter({ label, value, onChange }: FilterProps<string>) {
  const [draft, setDraft] = useState<string | null>(null);
  const commit = useEffectEvent((text: string) => {
    onChange(text.trim() === "" ? null : text);
    setDraft(null);
  });
  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => commit(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={128}
      className="input w-44"
      value={draft ?? value ?? ""}
      onChange={(event) => setDraft(event.target.value)}
    />
  );
}

interface SelectFilterProps<Value> extends FilterProps<Value> {
  /** The words for no filter, such as "Any zone". */
  any: string;
  options: readonly { value: Value; label: string }[];
}

export function SelectFilter<Value extends string>({ label, any, options, value, onChange }: SelectFilterProps<Value>) {
  return (
    <select
      aria-label={label}
      className={`input max-w-52 ${value === null ? "text-muted" : ""}`}
      value={value ?? ""}
      onChange={(event) => onChange(options.find((option) => option.value === event.target.value)?.value ?? null)}
    >
      <option value="">{any}</option>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

function toLocalInput(timeMs: number): string {
  const local = new Date(timeMs - new Date(timeMs).getTimezoneOffset() * 60_000);
  return Number.isNaN(local.getTime()) ? "" : local.toISOString().slice(0, 19);
}

/** A moment, typed in the browser's time zone and kept as Unix milliseconds, so a link means the same anywhere. */
export function TimeFilter({ label, value, onChange }: FilterProps<number>) {
  return (
    <label className="input flex items-center gap-2 -outline-offset-1 outline-accent focus-within:outline-2">
      <span className="text-muted">{label}</span>
      <input
        type="datetime-local"
        step={1}
        max="9999-12-31T23:59:59"
        className={`outline-none ${value === null ? "text-muted" : ""}`}
        value={value === null ? "" : toLocalInput(value)}
        onChange={(event) => onChange(event.target.value === "" ? null : new Date(event.target.value).getTime())}
      />
    </label>
  );
}
