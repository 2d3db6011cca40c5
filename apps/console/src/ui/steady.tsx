"use client";

import { createContext, type ReactNode, use, useCallback, useEffect, useState } from "react";

/** Takes a hold, and returns the function that lets it go. */
type Hold = () => () => void;

const HoldContext = createContext<Hold>(() => () => {});

/**
 * Shows the latest value, except while something inside holds it. Without this, a refresh would take a row
 * away from under the pointer, or close a dialog while someone types in it.
 */
export function Steady<Value>({ value, children }: { value: Value; children: (value: Value) => ReactNode }) {
  const holdOuter = use(HoldContext);
  const [holds, setHolds] = useState(0);
  const [shown, setShown] = useState(value);
  if (holds === 0 && shown !== value) setShown(value);

  const hold = useCallback(() => {
    const releaseOuter = holdOuter();
    setHolds((count) => count + 1);
    return () => {
      releaseOuter();
      setHolds((count) => count - 1);
    };
  }, [holdOuter]);

  return <HoldContext value={hold}>{children(holds === 0 ? value : shown)}</HoldContext>;
}

export function useHoldSteady(active: boolean): void {
  const hold = use(HoldContext);
  useEffect(() => (active ? hold() : undefined), [active, hold]);
}
