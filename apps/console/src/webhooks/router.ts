import { FieldError, type Worlds } from "@sexton/staff";
import {
  addEndpoint,
  changeEndpoint,
  DELIVERY_STATES,
  endpointSchema,
  healthOf,
  hintAt,
  listEndpoints,
  pageDeliveries,
  queueTest,
  removeEndpoint,
  requireDelivery,
  requireEndpoint,
  retryDelivery,
  rotateSecret,
  setPaused,
} from "@sexton/staff/webhooks";
import { z } from "zod";
import { type MemberContext, requireWorlds } from "../server/guards";
import { covers } from "../server/permissions";
import { reasonSchema, serialSchema } from "../server/staff-command";
import { fleetProcedure, router } from "../server/trpc";
import { messageOf } from "./wording";

const admin = fleetProcedure("manageWebhooks");

/** Whoever can give an endpoint an address hears all that it hears, so an admin has only those within their worlds. */
const ownEndpoints = ({ staffDb, member }: MemberContext) =>
  listEndpoints(staffDb).filter(({ worlds }) => covers(member.worlds, worlds));

const onEndpoint = admin.input(z.object({ id: serialSchema })).use(({ ctx, input, path, next }) => {
  const endpoint = requireEndpoint(ctx.staffDb, input.id);
  requireWorlds(ctx, endpoint.worlds, path);
  return next({ ctx: { endpoint } });
});

const change = onEndpoint
  .input(z.object({ reason: reasonSchema }))
  .use(({ ctx, input, next }) => next({ ctx: { by: { actor: ctx.member.name, reason: input.reason } } }));

/** An endpoint may keep a world that has left the worlds file, but can't be given one. */
function checkWorlds(context: MemberContext, worlds: Worlds, path: string, kept?: Worlds): void {
  requireWorlds(context, worlds, path);
  const known = new Set([...(kept ?? []), ...context.worlds.map(({ id }) => id)]);
  const unknown = worlds?.find((worldId) => !known.has(worldId));
  if (unknown) throw new FieldError("worlds", `This console has no world named ${unknown}.`);
}

function consoleUrlOf({ visitor }: MemberContext): string | undefined {
  const origin = z.url({ protocol: /^https?$/ }).safeParse(visitor.headers.get("origin")).data;
  return origin && new URL(origin).origin;
}

export const webhooksRouter = router({
  endpoints: admin.query(({ ctx }) =>
    ownEndpoints(ctx).map(({ id, name, format, url, events, worlds, paused }) => {
      return { id, name, format, address: hintAt(url), events, worlds, paused, ...healthOf(ctx.staffDb, id) };
    }),
  ),

  deliveries: admin
    .input(
      z.object({
        endpoint: serialSchema.optional(),
        state: z.enum(DELIVERY_STATES).optional(),
        cursor: serialSchema.optional(),
      }),
    )
    .query(({ ctx, input: { endpoint, state, cursor } }) => {
      const shown = ownEndpoints(ctx).filter(({ id }) => endpoint === undefined || id === endpoint);
      const byId = new Map(shown.map((one) => [one.id, one]));
      const page = pageDeliveries(ctx.staffDb, [...byId.keys()], { state, beforeId: cursor });
      const rows = page.rows.map((delivery) => {
        const { id, messageId, type, worldId, queuedAtMs, state, attempts, outcome, dueAtMs } = delivery;
        const { name = "", paused = null, notBeforeMs = 0 } = byId.get(delivery.endpointId) ?? {};
        const { title, path } = messageOf(delivery);
        const isHeld = paused !== null && type !== "webhook.test";
        const progress = { state, attempts, outcome, isHeld, nextAtMs: Math.max(dueAtMs, notBeforeMs) };
        return { id, messageId, endpoint: name, type, worldId, title, path, queuedAtMs, ...progress };
      });
      return { ...page, rows };
    }),

  add: admin
    .input(endpointSchema.partial({ worlds: true }).extend({ reason: reasonSchema }))
    .mutation(({ ctx, path, input: { reason, worlds = ctx.member.worlds && [...ctx.member.worlds], ...settings } }) => {
      checkWorlds(ctx, worlds, path, ctx.member.worlds);
      const by = { actor: ctx.member.name, reason };
      const added = addEndpoint(ctx.staffDb, { ...settings, worlds, consoleUrl: consoleUrlOf(ctx) }, by);
      return { id: added.id, name: added.name, secret: added.format === "standard" ? added.secret : null };
    }),

  change: change
    .input(endpointSchema.omit({ format: true }).partial({ url: true, worlds: true }))
    .mutation(({ ctx, path, input: { id, name, url, events, worlds = ctx.endpoint.worlds } }) => {
      checkWorlds(ctx, worlds, path, ctx.endpoint.worlds);
      changeEndpoint(ctx.staffDb, id, { name, url, events, worlds, consoleUrl: consoleUrlOf(ctx) }, ctx.by);
    }),

  rotateSecret: change.mutation(({ ctx, input }) => ({
    name: ctx.endpoint.name,
    secret: rotateSecret(ctx.staffDb, input.id, ctx.by),
  })),

  setPaused: change
    .input(z.object({ paused: z.boolean() }))
    .mutation(({ ctx, input }) => setPaused(ctx.staffDb, input.id, input.paused ? "admin" : null, ctx.by)),

  remove: change.mutation(({ ctx, input }) => removeEndpoint(ctx.staffDb, input.id, ctx.by)),

  test: onEndpoint.mutation(({ ctx, input }) => queueTest(ctx.staffDb, input.id, { actor: ctx.member.name })),

  retry: admin.input(z.object({ deliveryId: serialSchema })).mutation(({ ctx, path, input: { deliveryId } }) => {
    const { endpointId } = requireDelivery(ctx.staffDb, deliveryId);
    requireWorlds(ctx, requireEndpoint(ctx.staffDb, endpointId).worlds, path);
    retryDelivery(ctx.staffDb, deliveryId, { actor: ctx.member.name });
  }),
});
