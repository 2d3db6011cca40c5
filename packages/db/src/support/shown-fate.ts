import type { FateKind } from "@sexton/protocol";
import type { Fate } from "@sexton/sim";

/** A fate as staff are told it. What an offline respawn or a cleared lock sent is `delivered`: nobody restored it. */
export type ShownFate = FateKind | "delivered";

export const shownFate = ({ fate, how }: Fate): ShownFate => (how === "delivered" ? how : fate);
