// What `sexton staff import` prints.
import { includesWorld } from "@sexton/staff";
import type { Clash, ImportReport } from "@sexton/staff/import";
import { counted } from "./text.ts";

const describeAccount = ({ name, email, role, disabled }: Clash["ours"]) =>
  `${name} <${email}>, ${role}${disabled ? ", disabled" : ""}`;

function describeClash({ by, theirs, ours }: Clash, worldId: string): string {
  const there = describeAccount(theirs);
  if (by === "name") return `${there}: the name is taken by ${ours.email}. Add them under another name.`;
  const access = includesWorld(ours.worlds, worldId) ? `which has ${worldId}` : `which does not have ${worldId}`;
  return `${there}: the email is that of ${describeAccount(ours)}, ${access}.`;
}

const section = (heading: string, lines: string[]) =>
  lines.length === 0 ? [] : ["", heading, ...lines.map((line) => `  ${line}`)];

function describeCounts({ worldId, added, updatedRequests, keys }: ImportReport): string {
  if (updatedRequests + keys.length === 0 && !Object.values(added).some(Boolean))
    return `The console already has all that the staff file of "${worldId}" can add.`;
  const counts = [
    counted(added.accounts, "account"),
    counted(added.requests, "request"),
    counted(added.incidents, "incident"),
    counted(added.notes, "note"),
    counted(added.auditRows, "audit row"),
  ];
  const updated = updatedRequests > 0 ? ` Brought ${counted(updatedRequests, "earlier request")} up to date.` : "";
  return `Imported from world "${worldId}": ${counts.join(", ")}.${updated}`;
}

export function describeImport(report: ImportReport): string {
  const { worldId, members, extended, clashes, hasAdmin } = report;
  const someLackWorld = clashes.some(({ by, ours }) => by === "email" && !includesWorld(ours.worlds, worldId));
  const advice = [
    someLackWorld &&
      `To give them ${worldId}, use \`sexton staff worlds\`, or run this again with --extend for all whose role is the same.`,
    !hasAdmin && "No admin has every world yet, so nobody can manage accounts. Run `sexton staff worlds EMAIL --all`.",
  ].filter((line) => line !== false);
  return [
    describeCounts(report),
    ...section(`New accounts, limited to ${worldId}, with their old passwords:`, members.map(describeAccount)),
    ...section(`Keys, limited to ${worldId}:`, report.keys),
    ...section(`Accounts that now have ${worldId} too:`, extended),
    ...section(
      "Accounts that clash. None was imported, and the console's own are unchanged:",
      clashes.map((clash) => describeClash(clash, worldId)),
    ),
    ...(advice.length > 0 ? ["", ...advice] : []),
  ].join("\n");
}
