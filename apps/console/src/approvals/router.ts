import { idSchema } from "@sexton/protocol";
import { includesWorld } from "@sexton/staff";
import {
  addNote,
  countOpenRequests,
  countWaitingRequests,
  findRenumbered,
  listDeathRequests,
  pageDecidedRequests,
  pageNotes,
  pagePlayerRequests,
  pageWaitingRequests,
} from "@sexton/staff/requests";
import { z } from "zod";
import { memberScope } from "../server/across-worlds";
import type { MemberContext } from "../server/guards";
import { reasonSchema, serialSchema, ticketedInput } from "../server/staff-command";
import { fleetProcedure, procedure, relay, router } from "../server/trpc";
import { askForCompensation, askForConfiscation, askForReclaim, askForRestore } from "./asking";
import { approve, reject, withdraw } from "./deciding";
import { AN_ITEM, newUnits, takings, unitsOfDeath } from "./inputs";
import { findTicket, readEarlierPayments } from "./looking-up";
import { readFacts, requirePlayer, requireRequest } from "./requests";
import { readRestoreOptions, viewRequest } from "./views";

const ITEMS_SUGGESTED = 9;
const SECTION_ROWS = 5;

const decision = z.object({ id: serialSchema, reason: reasonSchema });
const cursor = serialSchema.optional();

/** A request can be decided only while its world is in the worlds file. */
const queuesOf = ({ hasWorldsFile, worlds, member }: MemberContext) =>
  hasWorldsFile ? worlds.map(({ id }) => id) : member.worlds;

const strandedRequests = (ctx: MemberContext) =>
  countOpenRequests(ctx.staffDb, ctx.member.worlds).filter(({ worldId }) => !includesWorld(queuesOf(ctx), worldId));

export const approvalsRouter = router({
  restoreOptions: procedure("read")
    .input(z.object({ deathId: idSchema }))
    .query(({ ctx, input }) => readRestoreOptions(ctx, input.deathId)),

  restore: procedure("restore")
    .input(
      ticketedInput.extend({
        deathId: idSchema,
        items: unitsOfDeath.min(1, AN_ITEM),
        maxMinted: unitsOfDeath,
        takings: takings.optional(),
      }),
    )
    .mutation(async ({ ctx, input }) => viewRequest(ctx, await askForRestore(ctx, ctx.member.name, input))),

  reclaim: procedure("reclaim")
    .input(
      ticketedInput.extend({ deathId: idSchema, restoreId: idSchema.nullable(), items: unitsOfDeath.min(1, AN_ITEM) }),
    )
    .mutation(({ ctx, input }) => askForReclaim(ctx, ctx.member.name, input)),

  confiscate: procedure("requestConfiscation")
    .input(ticketedInput.extend({ takings: takings.min(1, AN_ITEM), toPlayerId: idSchema.optional() }))
    .mutation(({ ctx, input }) => askForConfiscation(ctx, ctx.member.name, input)),

  holdings: relay("read", (reader) => reader.restores.holdings),
  heldBefore: relay("read", (reader) => reader.restores.heldBefore),

  paidTo: fleetProcedure("read")
    .input(z.object({ playerId: idSchema }))
    .query(({ ctx, input }) => readEarlierPayments(memberScope(ctx), input.playerId)),

  ofTicket: fleetProcedure("read")
    .input(z.object({ text: z.string().max(200) }))
    .query(({ ctx, input }) => findTicket(memberScope(ctx), input.text)),

  searchItems: procedure("read")
    .input(z.object({ query: z.string().max(128) }))
    .query(async ({ ctx, input: { query } }) => {
      const found = await ctx.reader.catalog.searchItems({ query, limit: ITEMS_SUGGESTED });
      return found.map(({ id, name, value }) => ({ itemId: id, name, value }));
    }),

  compensate: procedure("requestCompensation")
    .input(ticketedInput.extend({ playerId: idSchema, items: newUnits.min(1, AN_ITEM) }))
    .mutation(({ ctx, input }) => askForCompensation(ctx, ctx.member.name, input)),

  count: fleetProcedure("read").query(({ ctx }) => countWaitingRequests(ctx.staffDb, queuesOf(ctx))),

  waiting: fleetProcedure("read")
    .input(z.object({ cursor }))
    .query(({ ctx, input }) => ({
      ...pageWaitingRequests(ctx.staffDb, queuesOf(ctx), input.cursor),
      stranded: strandedRequests(ctx),
    })),

  decided: fleetProcedure("read")
    .input(z.object({ cursor }))
    .query(({ ctx, input }) => pageDecidedRequests(ctx.staffDb, ctx.member.worlds, input.cursor)),

  ofPlayer: fleetProcedure("read")
    .input(z.object({ playerId: idSchema, cursor }))
    .query(({ ctx, input }) =>
      pagePlayerRequests(ctx.staffDb, ctx.member.worlds, input.playerId, SECTION_ROWS, input.cursor),
    ),

  ofDeath: procedure("read")
    .input(z.object({ deathId: idSchema }))
    .query(({ ctx, input }) => listDeathRequests(ctx.staffDb, ctx.worldId, input.deathId)),

  request: procedure("read")
    .input(z.object({ id: serialSchema }))
    .query(({ ctx, input }) => viewRequest(ctx, requireRequest(ctx, input.id))),

  renumbered: procedure("read")
    .input(z.object({ kind: z.enum(["request", "incident"]), id: serialSchema }))
    .query(({ ctx, input }) => findRenumbered(ctx.staffDb, input.kind, ctx.worldId, input.id) ?? null),

  approve: procedure("approve")
    .input(decision.extend({ shown: takings.optional() }))
    .mutation(({ ctx, input }) => approve(ctx, ctx.member.name, input)),

  reject: procedure("approve")
    .input(decision)
    .mutation(({ ctx, input }) => reject(ctx, ctx.member.name, input)),

  withdraw: procedure("requestApproval")
    .input(decision)
    .mutation(({ ctx, input }) => withdraw(ctx, ctx.member.name, input)),

  notes: fleetProcedure("read")
    .input(z.object({ playerId: idSchema, cursor }))
    .query(({ ctx, input }) => pageNotes(ctx.staffDb, ctx.member.worlds, input.playerId, input.cursor)),

  addNote: procedure("writeNotes")
    .input(
      z.object({
        commandId: z.uuid(),
        playerId: idSchema,
        text: z.string().trim().min(1, "Write the note first.").max(2000, "Keep it within 2,000 characters."),
      }),
    )
    .mutation(async ({ ctx, input: { commandId, playerId, text } }) => {
      requirePlayer(await readFacts(ctx, { playerId, deathId: null }));
      addNote(ctx.staffDb, { intentId: commandId, worldId: ctx.worldId, playerId, text, author: ctx.member.name });
    }),
});
