import { idSchema, ZONE_TYPES } from "@sexton/protocol";
import { pageIncidentPlayers, pageIncidents, REQUEST_STATES } from "@sexton/staff/requests";
import { z } from "zod";
import { reasonSchema, serialSchema, ticketedInput } from "../server/staff-command";
import { procedure, router } from "../server/trpc";
import { previewWindow, totalsOf } from "./preview";
import { approveIncident, requireIncident, startIncident, stopIncident, viewIncident } from "./running";

const DEATHS_PER_PAGE = 25;

const window = { fromMs: z.int(), toMs: z.int(), zones: z.array(z.enum(ZONE_TYPES)).max(ZONE_TYPES.length) };
const seen = z.object({ deaths: z.int(), value: z.number() });
const decision = z.object({ id: serialSchema, reason: reasonSchema });

export const incidentsRouter = router({
  preview: procedure("read")
    .input(z.object({ ...window, cursor: serialSchema.default(0) }))
    .query(async ({ ctx, input: { cursor, ...asked } }) => {
      const { window, deaths } = await previewWindow(ctx, asked);
      const end = cursor + DEATHS_PER_PAGE;
      return {
        rows: deaths.slice(cursor, end),
        nextCursor: end < deaths.length ? String(end) : null,
        total: deaths.length,
        window,
        totals: totalsOf(deaths),
        threshold: ctx.settings.approvalThreshold,
      };
    }),

  start: procedure("restoreIncident")
    .input(ticketedInput.extend({ ...window, lastTick: z.int().optional(), seen }))
    .mutation(({ ctx, input }) => startIncident(ctx, ctx.member.name, input)),

  approve: procedure("approve")
    .input(decision.extend({ seen }))
    .mutation(({ ctx, input }) => approveIncident(ctx, ctx.member.name, input)),

  stop: procedure("restoreIncident")
    .input(decision)
    .mutation(({ ctx, input }) => stopIncident(ctx, ctx.member.name, input)),

  list: procedure("read")
    .input(z.object({ cursor: serialSchema.optional() }))
    .query(({ ctx, input }) => {
      const { rows, nextCursor } = pageIncidents(ctx.staffDb, ctx.worldId, input.cursor);
      return { rows: rows.map((incident) => viewIncident(ctx, incident)), nextCursor };
    }),

  incident: procedure("read")
    .input(z.object({ id: serialSchema }))
    .query(({ ctx, input }) => viewIncident(ctx, requireIncident(ctx, input.id))),

  players: procedure("read")
    .input(z.object({ id: serialSchema, state: z.enum(REQUEST_STATES).optional(), cursor: idSchema.optional() }))
    .query(({ ctx, input }) => pageIncidentPlayers(ctx.staffDb, requireIncident(ctx, input.id).id, input)),
});
