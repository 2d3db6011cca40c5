import type { Ground } from "@sexton/db/staff/desk";
import { Fragment } from "react";
import { formatNumber } from "../ui/format";
import { IdLink } from "../ui/links";
import type { Allowance } from "./plan";

/** Finishes "This needs approval because…". */
export function explainGrounds(grounds: Ground[], value: number, { used, threshold }: Allowance): string {
  const reasons: Record<Ground, string> = {
    mints: "it mints items",
    compensation: "every compensation does",
    threshold: `it takes the player's restores in 24 hours to ${formatNumber(used + value)}, over the limit of ${formatNumber(threshold)}`,
  };
  return grounds.map((ground) => reasons[ground]).join(", and ");
}

export function Takers({ takers }: { takers: { playerId: string; name: string }[] }) {
  return takers.map(({ playerId, name }, index) => (
    <Fragment key={playerId}>
      {index > 0 && ", "}
      <IdLink kind="player" id={playerId}>
        {name}
      </IdLink>
    </Fragment>
  ));
}
