"use client";

import { type ComponentProps, useId, useState } from "react";

interface DraftInputProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  value: number;
  accepts: (value: number) => boolean;
  /** What `accepts` wants, shown while the text isn't that. */
  rule: string;
  onChange: (value: number) => void;
}

const read = (text: string) => (text.trim() === "" ? Number.NaN : Number(text.replace(/[,\s]/g, "")));

/** A number that takes effect as it is typed. Half-typed text stays as it is until the focus leaves. */
export function DraftInput({ value, accepts, rule, onChange, className = "", ...props }: DraftInputProps) {
  const [draft, setDraft] = useState<string>();
  const ruleId = useId();
  const invalid = draft !== undefined && !accepts(read(draft));

  function type(text: string) {
    setDraft(text);
    if (accepts(read(text))) onChange(read(text));
  }

  return (
    <>
      <input
        {...props}
        autoComplete="off"
        aria-invalid={invalid}
        aria-describedby={invalid ? ruleId : undefined}
        className={`input tabular-nums ${className}`}
        value={draft ?? value.toLocaleString("en-US")}
        onChange={(event) => type(event.target.value)}
        onBlur={() => setDraft(undefined)}
      />
      {invalid && (
        <span id={ruleId} className="mt-1 block whitespace-normal font-normal text-bad text-xs">
          {rule}
        </span>
      )}
    </>
  );
}
