"use client";

import { type ComponentProps, type ReactNode, useId } from "react";
import { readNumber, wholeNumber } from "../ui/read-number";

/** Undefined unless the text is a whole number from 1 to `most`. Digits may be grouped. */
export function readQuantity(text: string, most: number): number | undefined {
  return readNumber(text, wholeNumber(1, most)).value;
}

interface QuantityRowProps extends Pick<ComponentProps<"input">, "disabled"> {
  itemName: string;
  text: string;
  most: number;
  onChange: (text: string) => void;
  /** What comes before and after the box. */
  children: ReactNode;
  end: ReactNode;
}

/** A list's row with a box for a quantity. Wrong text stays as it was typed, with a message under it. */
export function QuantityRow({ itemName, text, most, onChange, children, end, ...input }: QuantityRowProps) {
  const messageId = useId();
  const { problem } = readNumber(text, wholeNumber(1, most));
  const invalid = !input.disabled && problem !== undefined;
  return (
    <li className="py-1">
      <div className="flex items-center gap-2">
        {children}
        <input
          {...input}
          aria-label={`Quantity of ${itemName}`}
          aria-invalid={invalid}
          aria-describedby={invalid ? messageId : undefined}
          inputMode="numeric"
          autoComplete="off"
          className="input min-h-7 w-24 shrink-0 py-0 text-right tabular-nums"
          value={text}
          onFocus={(event) => event.target.select()}
          onChange={(event) => onChange(event.target.value)}
        />
        {end}
      </div>
      {invalid && (
        <p id={messageId} className="mt-0.5 text-right text-bad text-xs">
          {problem}
        </p>
      )}
    </li>
  );
}
