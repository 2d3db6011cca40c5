/** The number of waiting approvals, at the end of their sidebar entry. */
export function ApprovalsCount() {
  return null;
}
