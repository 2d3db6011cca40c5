import { faultSchema, MAX_FAULT_MS } from "@sexton/protocol";
import { labSetupSchema } from "@sexton/reader";
import { appendStaffAudit } from "@sexton/staff";
import { z } from "zod";
import { actionInput, reasonSchema, sendStaffCommand } from "../server/staff-command";
import { procedure, relay, router } from "../server/trpc";

const MOST_MATCHES = 30;

const wholeNumber = (most: number) => {
  const message = `Give a whole number from 1 to ${most.toLocaleString("en-US")}.`;
  return z.int(message).min(1, message).max(most, message).optional();
};

const faultInput = z.object({
  fault: faultSchema.shape.fault.exclude(["broken_command"]),
  count: wholeNumber(1000),
  ms: wholeNumber(MAX_FAULT_MS),
  reason: reasonSchema,
});

const searchInput = z.object({ query: z.string().max(200) });

const lab = procedure("useLab");

export const labRouter = router({
  items: lab
    .input(searchInput)
    .query(({ ctx, input }) => ctx.reader.catalog.searchItems({ ...input, limit: MOST_MATCHES })),
  players: relay("useLab", (reader) => reader.lab.players),
  zones: relay("useLab", (reader) => reader.lab.zones),
  loadoutOf: relay("useLab", (reader) => reader.lab.loadoutOf),
  preview: relay("useLab", (reader) => reader.lab.preview),
  simulate: relay("useLab", (reader) => reader.lab.simulate),

  trigger: lab
    .input(actionInput.extend({ setup: labSetupSchema }))
    .mutation(async ({ ctx, input: { setup, ...action } }) =>
      sendStaffCommand(ctx, "staff.testDeath", { ...action, ...(await ctx.reader.lab.setup(setup)) }),
    ),

  faultsAllowed: procedure("injectFaults").query(async ({ ctx }) => (await ctx.worker.status()).faultsAllowed),

  injectFault: procedure("injectFaults")
    .input(faultInput)
    .mutation(async ({ ctx: { worker, worldId, staffDb, member }, input: { reason, ...fault } }) => {
      // The worker has no actor for a fault, so the console keeps the record of who hurt the world, and why.
      const entry = { action: "fault.inject", worldId, actor: member.name, reason, details: fault };
      try {
        await worker.fault(fault);
      } catch (error) {
        appendStaffAudit(staffDb, { ...entry, failureReason: error instanceof Error ? error.message : "unknown" });
        throw error;
      }
      appendStaffAudit(staffDb, entry);
    }),
});
