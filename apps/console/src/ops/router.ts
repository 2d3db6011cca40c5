import { readTogether } from "@sexton/db";
import {
  readDeathsDuring,
  readInterruptions,
  readRetryFailures,
  readSeries,
  readSlowestTicks,
  type Stretch,
  summariseLastMinute,
} from "@sexton/db/ops";
import { z } from "zod";
import { procedure, router } from "../server/trpc";
import { readHealth } from "./read-health";
import { DAY_MS, MARGIN_MS, RANGE_MS, RANGES, stretchProblem } from "./timing";

const SLOWEST_TICKS = 10;
const DEATHS_PER_PAGE = 8;
const FAILURES_LISTED = 5;

const stretchInput = z.object({ fromMs: z.int(), toMs: z.int() }).superRefine((stretch, context) => {
  const message = stretchProblem(stretch);
  if (message) context.addIssue({ code: "custom", message });
});

/** The latest minutes or hours, or the surroundings of a stretch. */
const viewInput = z.union([z.enum(RANGES), stretchInput]);

function stretchOf(view: z.output<typeof viewInput>, nowMs: number): Stretch {
  if (typeof view === "string") return { fromMs: nowMs - RANGE_MS[view], toMs: nowMs };
  return { fromMs: Math.max(0, view.fromMs - MARGIN_MS), toMs: view.toMs + MARGIN_MS };
}

export const opsRouter = router({
  /** Every open page asks this more than once a second. */
  health: procedure("read").query(({ ctx }) => readHealth(ctx)),

  now: procedure("read").query(({ ctx }) => {
    const { db } = ctx.world();
    const nowMs = Date.now();
    return {
      lastMinute: summariseLastMinute(db, nowMs),
      retryFailures: readRetryFailures(db, nowMs - DAY_MS, FAILURES_LISTED),
    };
  }),

  history: procedure("read")
    .input(z.object({ view: viewInput }))
    .query(({ ctx, input }) => {
      const { db } = ctx.world();
      const nowMs = Date.now();
      const stretch = stretchOf(input.view, nowMs);
      return readTogether(db, () => ({
        ...readSeries(db, stretch),
        slowest: readSlowestTicks(db, stretch, SLOWEST_TICKS),
        interruptions: readInterruptions(db, stretch),
      }));
    }),

  deaths: procedure("read")
    .input(
      z.object({
        stretch: stretchInput,
        cursor: z
          .string()
          .regex(/^\d{1,15}$/, "isn't a page")
          .optional(),
      }),
    )
    .query(({ ctx, input: { stretch, cursor } }) => {
      const page = { after: cursor === undefined ? undefined : Number(cursor), limit: DEATHS_PER_PAGE };
      const { rows, nextAfter, total } = readDeathsDuring(ctx.world().db, stretch, page);
      return { rows, total, nextCursor: nextAfter?.toString() ?? null };
    }),
});
