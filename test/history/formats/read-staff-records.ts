/** What `staff.sqlite` holds, as an admin reads it through the console. */
export async function readStaffRecords(admin) {
  const [staff, waiting, decided, notes, incidents] = await Promise.all([
    admin.staff.members(),
    admin.approvals.waiting({}),
    admin.approvals.decided({}),
    admin.approvals.notes({ playerId: "lost" }),
    admin.incidents.list({}),
  ]);
  return {
    staff: Object.fromEntries(staff.map(({ email, role }) => [email, role])),
    waiting: waiting.rows,
    decided: decided.rows,
    notes: notes.rows,
    incidents: incidents.rows,
  };
}
