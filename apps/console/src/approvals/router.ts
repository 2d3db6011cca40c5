import {
  addNote,
  countWaitingRequests,
  findOpenRequest,
  listOpenRequests,
  pageDecidedRequests,
  pageNotes,
  pageWaitingRequests,
} from "@sexton/db/staff/desk";
import { idSchema, MAX_LIST_LENGTH, MAX_STACK, searchItems } from "@sexton/sim";
import { z } from "zod";
import { reasonSchema, sendStaffCommand } from "../server/staff-command";
import { procedure, router } from "../server/trpc";
import { askForCompensation, askForRestore } from "./asking";
import { approve, reject, withdraw } from "./deciding";
import { requirePlayer, requireRequest } from "./desk";
import { serialSchema, ticketedInput } from "./inputs";
import { readRestoreOptions, viewRequest } from "./views";

const ITEMS_SUGGESTED = 9;

function itemsSchema(mostUnits: number) {
  const message = `Give a whole number from 1 to ${mostUnits.toLocaleString("en-US")}.`;
  const quantity = z.int(message).min(1, message).max(mostUnits, message);
  return z.array(z.object({ itemId: idSchema, quantity })).max(MAX_LIST_LENGTH, "That is too many items.");
}
const AN_ITEM = "Choose at least one item.";
// A death can hold more than one stack of an item, and its fates set the real limit.
const unitsOfDeath = itemsSchema(Number.MAX_SAFE_INTEGER);

const decision = z.object({ id: serialSchema, reason: reasonSchema });
const cursor = serialSchema.optional();

export const approvalsRouter = router({
  restoreOptions: procedure("read")
    .input(z.object({ deathId: idSchema }))
    .query(({ ctx, input }) => readRestoreOptions(ctx, input.deathId)),

  restore: procedure("restore")
    .input(ticketedInput.extend({ deathId: idSchema, items: unitsOfDeath.min(1, AN_ITEM), maxMinted: unitsOfDeath }))
    .mutation(async ({ ctx, input }) => viewRequest(ctx, await askForRestore(ctx, ctx.member.name, input))),

  reclaim: procedure("reclaim")
    .input(ticketedInput.extend({ deathId: idSchema }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.reclaim", input)),

  searchItems: procedure("read")
    .input(z.object({ query: z.string().max(128) }))
    .query(({ ctx, input }) =>
      searchItems(ctx.world().catalog, input.query, ITEMS_SUGGESTED).map(({ id, name, value }) => ({
        itemId: id,
        name,
        value,
      })),
    ),

  compensate: procedure("requestCompensation")
    .input(ticketedInput.extend({ playerId: idSchema, items: itemsSchema(MAX_STACK).min(1, AN_ITEM) }))
    .mutation(({ ctx, input }) => askForCompensation(ctx, ctx.member.name, input)),

  count: procedure("read").query(({ ctx }) => countWaitingRequests(ctx.staffDb)),

  waiting: procedure("read")
    .input(z.object({ cursor }))
    .query(({ ctx, input }) => pageWaitingRequests(ctx.staffDb, input.cursor)),

  decided: procedure("read")
    .input(z.object({ cursor }))
    .query(({ ctx, input }) => pageDecidedRequests(ctx.staffDb, input.cursor)),

  open: procedure("read")
    .input(z.object({ playerId: idSchema.optional(), deathId: idSchema.optional() }))
    .query(({ ctx: { staffDb }, input: { playerId, deathId } }) => {
      if (deathId === undefined) return playerId === undefined ? [] : listOpenRequests(staffDb, playerId);
      const request = findOpenRequest(staffDb, deathId);
      return request ? [request] : [];
    }),

  request: procedure("read")
    .input(z.object({ id: serialSchema }))
    .query(({ ctx, input }) => viewRequest(ctx, requireRequest(ctx, input.id))),

  approve: procedure("approve")
    .input(decision)
    .mutation(({ ctx, input }) => approve(ctx, ctx.member.name, input)),

  reject: procedure("approve")
    .input(decision)
    .mutation(({ ctx, input }) => reject(ctx, ctx.member.name, input)),

  withdraw: procedure("requestApproval")
    .input(decision)
    .mutation(({ ctx, input }) => withdraw(ctx, ctx.member.name, input)),

  notes: procedure("read")
    .input(z.object({ playerId: idSchema, cursor }))
    .query(({ ctx, input }) => pageNotes(ctx.staffDb, input.playerId, input.cursor)),

  addNote: procedure("writeNotes")
    .input(
      z.object({
        commandId: z.uuid(),
        playerId: idSchema,
        text: z.string().trim().min(1, "Write the note first.").max(2000, "Keep it within 2,000 characters."),
      }),
    )
    .mutation(({ ctx, input: { commandId, playerId, text } }) => {
      requirePlayer(ctx, playerId);
      addNote(ctx.staffDb, { intentId: commandId, playerId, text, author: ctx.member.name });
    }),
});
