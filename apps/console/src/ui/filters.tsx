"use client";

import { SearchX } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Button } from "./button";
import { Empty } from "./query-view";
import { type End, readTypedTime, type TypedTime, toTypedTime } from "./typed-time";

/** `label` tells it from others on the same page. */
export function FilterBar({ label, children }: { label?: string; children: ReactNode }) {
  return (
    <search aria-label={label} className="flex flex-wrap items-center gap-2">
      {children}
    </search>
  );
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

/**
 * One end of a period, typed in the browser's time zone and kept as Unix milliseconds, so a link means the same
 * anywhere. The time is a field of its own, since a browser gives nothing for a date and time that is partly filled in.
 */
export function TimeFilter({ label, value, onChange }: FilterProps<number> & { label: End }) {
  // What was typed stays as it is until something else changes the value.
  const [draft, setDraft] = useState<TypedTime & { value: number | null }>();
  const typed = draft?.value === value ? draft : toTypedTime(label, value);
  const unreadable = readTypedTime(label, typed) === undefined;

  function change(date: string, time: string) {
    const read = readTypedTime(label, { date, time });
    setDraft({ date, time, value: read === undefined ? value : read });
    if (read !== undefined && read !== value) onChange(read);
  }

  return (
    <div>
      <div className="input flex items-center gap-2 -outline-offset-1 outline-accent focus-within:outline-2">
        <span className="mr-auto text-muted">{label}</span>
        <input
          type="date"
          aria-label={`${label} date`}
          max="9999-12-31"
          className={`outline-none ${value === null ? "text-muted" : ""}`}
          value={typed.date}
          onChange={(event) => change(event.target.value, typed.time)}
        />
        <input
          aria-label={`${label} time`}
          aria-invalid={unreadable}
          placeholder={label === "From" ? "00:00:00" : "23:59:59"}
          maxLength={16}
          className="w-17 tabular-nums outline-none placeholder:text-muted"
          value={typed.time}
          onChange={(event) => change(typed.date || toTypedTime(label, Date.now()).date, event.target.value)}
        />
      </div>
      {unreadable && (
        <p role="status" className="mt-0.5 text-bad text-xs">
          Not applied. Give a time such as 14:30.
        </p>
      )}
    </div>
  );
}
