/** What `staff.sqlite` holds, as an admin reads it through the console. */
export async function readDesk(admin) {
  const [staff, waiting, notes, incidents] = await Promise.all([
    admin.staff.members(),
    admin.approvals.waiting({}),
    admin.approvals.notes({ playerId: "lost" }),
    admin.incidents.list({}),
  ]);
  return {
    staff: Object.fromEntries(staff.map(({ email, role }) => [email, role])),
    waiting: waiting.rows.map(({ id, deathId, value }) => ({ id, deathId, value })),
    notes: notes.rows.map(({ author, text }) => ({ author, text })),
    incidents: incidents.rows.map(({ id, reason }) => ({ id, reason })),
  };
}
