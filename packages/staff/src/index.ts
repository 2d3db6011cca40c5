export { storageProblem, writeTogether } from "@sexton/sqlite";
export {
  appendStaffAudit,
  listStaffAuditValues,
  readLastStaffAuditId,
  type StaffAuditEntry,
  type StaffAuditRow,
  searchStaffAudit,
  verifyStaffAudit,
} from "./audit.ts";
export * from "./audit-heads.ts";
export * from "./field-error.ts";
export * from "./members.ts";
export { refuseUnclaimedRecords } from "./old-records.ts";
export * from "./open.ts";
export * from "./roles.ts";
export * from "./setup.ts";
export * from "./sign-in/administration.ts";
export { groupRolesSchema, type OidcSettings } from "./sign-in/oidc/settings.ts";
export * from "./verify.ts";
export { includesWorld, type Worlds } from "./worlds.ts";
