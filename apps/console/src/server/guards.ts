// What stands before every procedure and download: who is asking, in what role, and about which world.
import { askWorlds, type FleetWorld } from "@sexton/fleet";
import { appendStaffAudit, type Member, type Worlds } from "@sexton/staff";
import { TRPCError } from "@trpc/server";
import type { FleetContext } from "./context";
import { followErasures } from "./erasures";
import { can, covers, PERMISSIONS, type Permission } from "./permissions";
import { PULSE_MS } from "./pulse";
import { inWorld, NO_WORLD } from "./services";

/** Refusals are audited, under the procedure's `path`. */
function refuse({ staffDb }: FleetContext, { name, role }: Member, message: string, details: object): never {
  appendStaffAudit(staffDb, {
    action: "auth.refuse",
    actor: name,
    failureReason: "forbidden",
    details: { ...details, role },
  });
  throw new TRPCError({ code: "FORBIDDEN", message });
}

/** Throws unless a member who has the permission is signed in. From here on, `worlds` holds only theirs. */
export function admit(context: FleetContext, permission: Permission, path: string) {
  const { session, worlds } = context;
  if (!session) {
    const message = context.enrolling ? "Your role needs a second factor. Add one to go on." : "Sign in to go on.";
    throw new TRPCError({ code: "UNAUTHORIZED", message });
  }
  const { member } = session;
  if (!can(member.role, permission)) {
    const message = `This needs the ${PERMISSIONS[permission].join(" or ")} role, and yours is ${member.role}.`;
    refuse(context, member, message, { procedure: path });
  }
  const open = worlds.filter(({ id }) => covers(member.worlds, [id]));
  return { ...context, session, member, worlds: open, allWorlds: worlds };
}
export type MemberContext = ReturnType<typeof admit>;

const limitOf = ({ worlds }: Member) => `Your role is limited to ${worlds?.join(", ")}`;

/** Throws unless the member's role counts in all of these worlds. */
export function requireWorlds(context: MemberContext, worlds: Worlds, path: string): void {
  const { member } = context;
  if (covers(member.worlds, worlds)) return;
  const reach = worlds === null ? "every world" : "other worlds too";
  refuse(context, member, `${limitOf(member)}, and this concerns ${reach}.`, { procedure: path });
}

export const requireEveryWorld = (context: MemberContext, path: string) => requireWorlds(context, null, path);

/** One of the member's worlds. */
export function worldOf(context: MemberContext, worldId: string, path?: string): FleetWorld {
  const { member, worlds, allWorlds } = context;
  const world = worlds.find(({ id }) => id === worldId);
  if (world) return world;
  if (allWorlds.some(({ id }) => id === worldId)) {
    refuse(context, member, `${limitOf(member)}, which leaves out ${worldId}.`, { procedure: path, world: worldId });
  }
  throw new TRPCError({ code: "NOT_FOUND", message: `This console has no world named ${worldId.slice(0, 128)}.` });
}

/** Ids are numbered in each world, so with several a request must name its own, even if the member has only one. */
function requestedWorld({ namedWorld, allWorlds: [first, second] }: MemberContext): string {
  if (namedWorld !== undefined) return namedWorld;
  if (!second) return first?.id ?? NO_WORLD;
  const message = "This console has several worlds. Name one: put /w/<id> before the path, or send Sexton-World.";
  throw new TRPCError({ code: "BAD_REQUEST", message });
}

export async function enterWorld(context: MemberContext, path: string) {
  const world = worldOf(context, requestedWorld(context), path);
  const entered = inWorld(context, world);
  // The staff file's records of a silent world are still shown.
  await askWorlds([world], () => followErasures(entered), { timeoutMs: PULSE_MS });
  return entered;
}
export type WorldContext = Awaited<ReturnType<typeof enterWorld>>;

/** The console's own folder is quick to read. Worlds elsewhere are followed in the background, so none is waited for. */
export async function followOwnErasures(context: MemberContext): Promise<void> {
  const [own] = context.allWorlds;
  if (own && !context.hasWorldsFile) await followErasures(inWorld(context, own));
}
