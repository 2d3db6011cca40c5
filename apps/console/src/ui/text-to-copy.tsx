"use client";

import { Check, Copy } from "lucide-react";
import { useId, useRef, useState } from "react";
import { Button } from "./button";

interface TextToCopyProps {
  label: string;
  text: string;
  rows: number;
  className?: string;
}

export function TextToCopy({ label, text, rows, className = "" }: TextToCopyProps) {
  const id = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  const [copied, setCopied] = useState<boolean>();

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Browsers keep the clipboard from a page that is served over plain HTTP.
      box.current?.select();
      setCopied(false);
    }
  }

  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex items-center justify-between">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        <Button size="small" onClick={copy} aria-live="polite">
          {copied ? <Check /> : <Copy />}
          {copied === undefined ? "Copy" : copied ? "Copied" : "Press Ctrl-C"}
        </Button>
      </div>
      <textarea
        id={id}
        ref={box}
        readOnly
        rows={rows}
        value={text}
        className={`input flex-1 bg-subtle py-2 text-xs ${className}`}
      />
    </div>
  );
}
