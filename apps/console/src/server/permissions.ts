import type { Role, Worlds } from "@sexton/staff";

/** Who may do what. Every procedure names one of these, and the server checks it before anything else. */
export const PERMISSIONS = {
  read: ["viewer", "support", "developer", "admin"],

  forceRespawn: ["support", "admin"],
  clearLock: ["support", "admin"],
  extendGravestone: ["support", "admin"],
  endDuel: ["support", "admin"],
  writeNotes: ["support", "admin"],
  restore: ["support", "admin"],
  requestApproval: ["support", "admin"],
  requestCompensation: ["support", "admin"],
  requestConfiscation: ["support", "admin"],

  useLab: ["developer", "admin"],
  respawnResource: ["developer", "admin"],
  injectFaults: ["developer", "admin"],

  approve: ["admin"],
  reclaim: ["admin"],
  restoreIncident: ["admin"],
  callBack: ["admin"],
  mendFleet: ["admin"],
  reloadManifests: ["admin"],
  readStaffActivity: ["admin"],
  exportPlayer: ["admin"],
  erasePlayer: ["admin"],
  manageStaff: ["admin"],
  manageKeys: ["admin"],
  manageWebhooks: ["admin"],
} satisfies Record<string, Role[]>;

export type Permission = keyof typeof PERMISSIONS;

export function can(role: Role, permission: Permission): boolean {
  return PERMISSIONS[permission].some((allowed) => allowed === role);
}

/** Whether a role that is limited to `own` reaches all of `others`. Null is every world, also those added later. */
export function covers(own: Worlds, others: Worlds): boolean {
  return own === null || (others?.every((id) => own.includes(id)) ?? false);
}
