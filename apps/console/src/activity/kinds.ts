/** The commands by which staff give items, or take them. Each is audited as `staff.` and its name. */
export const KINDS = ["restore", "compensate", "confiscate", "reclaim"] as const;
export type Kind = (typeof KINDS)[number];

export const KIND_NAMES: Record<Kind, string> = {
  restore: "Restores",
  compensate: "Compensations",
  confiscate: "Confiscations",
  reclaim: "Reclaims",
};

export type Figures = Record<Kind, { count: number; value: number }>;
