export const ROLES = ["viewer", "support", "developer", "admin"] as const;
export type Role = (typeof ROLES)[number];
