"use client";

import { type ComponentProps, useId, useState } from "react";
import { formatNumber } from "../ui/format";
import { type NumberRule, readNumber } from "../ui/read-number";

interface DraftInputProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  value: number | undefined;
  rule: NumberRule;
  onChange: (value: number) => void;
  /** Lets the box be left empty. */
  onEmpty?: () => void;
}

/** A number that takes effect as it is typed. Wrong text stays, with its message, until the value is set another way. */
export function DraftInput({ value, rule, onChange, onEmpty, className = "", ...props }: DraftInputProps) {
  const [draft, setDraft] = useState<{ text: string; problem?: string; over?: number }>();
  const problemId = useId();
  if (draft?.problem !== undefined && draft.over !== value) setDraft(undefined);
  const problem = draft?.problem;
  const written = value === undefined ? "" : rule.whole ? formatNumber(value) : String(value);

  function type(text: string) {
    if (onEmpty && text.trim() === "") {
      setDraft({ text });
      return onEmpty();
    }
    const reading = readNumber(text, rule);
    setDraft({ text, problem: reading.problem, over: value });
    if (reading.problem === undefined) onChange(reading.value);
  }

  return (
    <>
      <input
        {...props}
        autoComplete="off"
        aria-invalid={problem !== undefined}
        aria-describedby={problem && problemId}
        className={`input tabular-nums ${className}`}
        value={draft?.text ?? written}
        onChange={(event) => type(event.target.value)}
        onBlur={() => problem === undefined && setDraft(undefined)}
      />
      {problem && (
        <span id={problemId} className="mt-1 block font-normal text-bad text-xs">
          {problem}
        </span>
      )}
    </>
  );
}
