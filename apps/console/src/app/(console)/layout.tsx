import type { ReactNode } from "react";
import { SignedInFrame } from "../../frame/signed-in-frame";
import { WorldGate } from "../../frame/world-gate";

export default function ConsoleLayout({ children }: { children: ReactNode }) {
  return (
    <SignedInFrame>
      <WorldGate>{children}</WorldGate>
    </SignedInFrame>
  );
}
