import { SextonError } from "@sexton/client";
import { UserError } from "@sexton/protocol";
import type { Stretch } from "@sexton/reader";
import { z } from "zod";
import { reasonSchema } from "../server/staff-command";
import { procedure, router } from "../server/trpc";
import { readHealth } from "./read-health";
import { DAY_MS, MARGIN_MS, RANGE_MS, RANGES, stretchProblem } from "./timing";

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

/** Reading and checking a large game's manifests takes seconds. */
const RELOAD_CALL = { timeoutMs: 60_000 };

function explainReloadFailure(error: unknown): never {
  if (error instanceof SextonError && error.code === "manifests_changed") {
    throw new UserError("The manifests have changed since this preview, so this reload was not run. Look again.");
  }
  if (error instanceof SextonError && error.code === "invalid_manifests") {
    throw new UserError("The manifests now have errors, so the world keeps the old ones.");
  }
  throw error;
}

export const opsRouter = router({
  /** Every open page asks this more than once a second. */
  health: procedure("read").query(({ ctx }) => readHealth(ctx)),

  now: procedure("read").query(({ ctx }) => {
    const nowMs = Date.now();
    return ctx.reader.ops.recent({ nowMs, failuresSinceMs: nowMs - DAY_MS });
  }),

  history: procedure("read")
    .input(z.object({ view: viewInput }))
    .query(({ ctx, input }) => ctx.reader.ops.history(stretchOf(input.view, Date.now()))),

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
    .query(({ ctx, input: { stretch, cursor } }) =>
      ctx.reader.ops.deaths({ stretch, after: cursor === undefined ? undefined : Number(cursor) }),
    ),

  previewReload: procedure("reloadManifests").query(async ({ ctx: { worker } }) => {
    try {
      return { valid: true as const, ...(await worker.reloadManifests({ dryRun: true }, RELOAD_CALL)) };
    } catch (error) {
      if (!(error instanceof SextonError) || error.code !== "invalid_manifests") throw error;
      return { valid: false as const, problems: error.message };
    }
  }),

  /** `digest` is the preview's, so that only what was shown is swapped in. The worker writes the audit row. */
  reloadManifests: procedure("reloadManifests")
    .input(z.object({ digest: z.string().min(1).max(128), reason: reasonSchema }))
    .mutation(({ ctx: { worker, member }, input }) =>
      worker.reloadManifests({ ...input, actor: member.name }, RELOAD_CALL).catch(explainReloadFailure),
    ),
});
