import type { ReactNode } from "react";
import { TONES, type Tone } from "./badge";

/** A boxed message. A bad one is read out at once by screen readers. */
export function Notice({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <div role={tone === "bad" ? "alert" : "status"} className={`wrap-anywhere rounded-md px-3 py-2 ${TONES[tone]}`}>
      {children}
    </div>
  );
}
