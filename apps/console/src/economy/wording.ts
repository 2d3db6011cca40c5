import type { Outputs } from "../ui/api";

export type Economy = Outputs["economy"]["overview"];
export type Flows = Economy["flows"];
export type Line = Flows["series"][number];

export const HOUR_MS = 3_600_000;

const ACCOUNTS: Record<string, [label: string, color: string]> = {
  grant: ["Granted", "#7479e8"],
  exchange: ["Exchanged with the game", "#3aa7bf"],
  loot: ["Mob loot", "#dfa23f"],
  gather: ["Gathered", "#93b344"],
  spawn: ["Spawned", "#d47cc0"],
  recreated: ["Recreated by staff", "#4f9f7f"],
  minted: ["Minted by staff", "#c9705a"],
  compensation: ["Compensation", "#9498a8"],
  consumed: ["Consumed", "#7479e8"],
  despawned: ["Despawned", "#dfa23f"],
  evicted: ["Evicted from a pile", "#93b344"],
  ground_full: ["No room on the ground", "#d47cc0"],
  on_death: ["Destroyed on death", "#4f9f7f"],
  removed: ["Removed by the game", "#a78b62"],
  reclaimed: ["Reclaimed by staff", "#c9705a"],
  confiscated: ["Confiscated", "#9498a8"],
};

/** Of a source or a sink. */
export const labelOf = (account: string) => ACCOUNTS[account]?.[0] ?? account;
export const colorOf = (account: string) => ACCOUNTS[account]?.[1] ?? "#9498a8";

/** The ledger's filter for a source or a sink. */
export const filterOf = ({ direction, account }: Pick<Line, "direction" | "account">) =>
  direction === "created" ? { source: account } : { sink: account };

export const duringHour = (hourMs: number) => ({ from: hourMs, to: hourMs + HOUR_MS - 1 });

export const totalOf = ({ series }: Flows, direction: Line["direction"]) =>
  series.reduce((sum, line) => sum + (line.direction === direction ? line.total : 0), 0);

export const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });
export const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });

/** "3 May, 14:00–15:00". */
export const formatHours = (fromMs: number, hours = 1) => {
  const endMs = fromMs + hours * HOUR_MS;
  const end = hours === 1 ? `–${CLOCK.format(endMs)}` : ` to ${DAY.format(endMs)}, ${CLOCK.format(endMs)}`;
  return `${DAY.format(fromMs)}, ${CLOCK.format(fromMs)}${end}`;
};
