import { isLiveKey, stateOfKey } from "@sexton/protocol";
import { FieldError, includesWorld } from "@sexton/staff";
import {
  addKey,
  confirmKey,
  definitionOf,
  isForWorkers,
  type Key,
  type KeyCopy,
  listKeyCopies,
  listKeys,
  newKeySchema,
  noteKeyCopy,
  requireKey,
  revokeKey,
} from "@sexton/staff/keys";
import { z } from "zod";
import { type MemberContext, requireWorlds } from "../server/guards";
import { inWorld } from "../server/services";
import { reasonSchema } from "../server/staff-command";
import { fleetProcedure, router } from "../server/trpc";
import { QUICKLY, syncKeys } from "./sync";

const admin = fleetProcedure("manageKeys");

const change = admin.input(z.object({ keyId: z.int(), reason: reasonSchema })).use(({ ctx, input, path, next }) => {
  const key = requireKey(ctx.staffDb, input.keyId);
  requireWorlds(ctx, key.worlds, path);
  return next({ ctx: { key, by: { actor: ctx.member.name, reason: input.reason } } });
});

/** The member's worlds that check this key. */
const workersOf = ({ worlds }: MemberContext, key: Key) =>
  isForWorkers(key) ? worlds.filter(({ id }) => includesWorld(key.worlds, id)) : [];

/** Tells the key's worlds at once, and says why any could not be told. Those are tried again in the background. */
async function tellWorlds(context: MemberContext, key: Key): Promise<string[]> {
  const problems = await Promise.all(workersOf(context, key).map((world) => syncKeys(inWorld(context, world))));
  return problems.filter((problem) => problem !== undefined);
}

function describe(context: MemberContext, key: Key, allCopies: KeyCopy[]) {
  const { id, name, scopes, worlds, expiresAtMs, createdAtMs, createdBy, revokedAtMs, revokedBy, lastUsedMs } = key;
  const copies = allCopies.filter(
    ({ keyId, worldId }) => keyId === id && includesWorld(context.member.worlds, worldId),
  );
  const whereIs = (...states: KeyCopy["state"][]) =>
    copies.filter(({ state }) => states.includes(state)).map(({ worldId }) => worldId);
  const silent = workersOf(context, key)
    .map((world) => world.id)
    .filter((worldId) => !copies.some((copy) => copy.worldId === worldId));
  const [state, isLive] = [stateOfKey(key), isLiveKey(key)];
  const isBeingRevoked = state === "revoked" && isLiveKey({ ...key, revokedAtMs: null });
  return {
    ...{ id, name, scopes, worlds, expiresAtMs, createdAtMs, createdBy, revokedAtMs, revokedBy, lastUsedMs },
    forWorkers: isForWorkers(key),
    state: isLive && whereIs("restored").length > 0 ? "restored" : state,
    notYetIn: isLive ? silent : [],
    nameTakenIn: isLive ? whereIs("name_taken") : [],
    /** A world that has left the worlds file stays here, since its worker may still be running. */
    notYetRevokedIn: isBeingRevoked ? [...whereIs("installed", "restored"), ...silent] : [],
  };
}

export const keysRouter = router({
  list: admin.query(({ ctx }) => {
    const copies = listKeyCopies(ctx.staffDb);
    return listKeys(ctx.staffDb)
      .filter(({ worlds }) => worlds?.some((id) => includesWorld(ctx.member.worlds, id)) ?? true)
      .map((key) => describe(ctx, key, copies));
  }),

  add: admin.input(newKeySchema.extend({ reason: reasonSchema })).mutation(async ({ ctx, path, input }) => {
    const { worlds = ctx.member.worlds, reason } = input;
    requireWorlds(ctx, worlds, path);
    const unknown = worlds?.find((worldId) => !ctx.worlds.some(({ id }) => id === worldId));
    if (unknown) throw new FieldError("worlds", `This console has no world named ${unknown}.`);
    const { key, secret } = addKey(ctx.staffDb, { ...input, worlds }, { actor: ctx.member.name, reason });
    // The key can't be shown later, so nothing may fail this call now. The page says which worlds lack it.
    const problems = await tellWorlds(ctx, key).catch(() => []);
    return { id: key.id, name: key.name, key: secret, problems };
  }),

  revoke: change.mutation(async ({ ctx }) => {
    revokeKey(ctx.staffDb, ctx.key.id, ctx.by);
    return { problems: await tellWorlds(ctx, ctx.key) };
  }),

  confirm: change.mutation(async ({ ctx }) => {
    const { staffDb, key, by } = ctx;
    confirmKey(staffDb, key.id, by);
    const restored = listKeyCopies(staffDb).filter(({ keyId, state }) => keyId === key.id && state === "restored");
    for (const { id, worker } of ctx.worlds.filter(({ id }) => restored.some(({ worldId }) => worldId === id)))
      noteKeyCopy(staffDb, id, key.hash, await worker.changeKey("confirm", { key: definitionOf(key), ...by }, QUICKLY));
  }),
});
