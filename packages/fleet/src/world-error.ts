import { SextonError } from "@sexton/client";
import { UserError } from "@sexton/protocol";
import { TRPCError } from "@trpc/server";

/**
 * Why a world gave no answer. `wrong_address` and `token` are mistakes in the worlds file, `version` is a reader of
 * another release, `not_ready` is a folder with no readable world in it yet, and `fault` is anything else.
 */
export type ProblemKind = "down" | "slow" | "wrong_address" | "token" | "version" | "not_ready" | "fault";

/** A world that a result lacks. */
export interface MissingWorld {
  worldId: string;
  kind: ProblemKind;
  /** A sentence or two that name the world. */
  problem: string;
}

/** A world's reader gave no answer. The message names the world, and is fit to show. */
export class WorldError extends TRPCError {
  readonly worldId: string;
  readonly kind: ProblemKind;

  constructor(worldId: string, kind: ProblemKind, message: string) {
    super({ code: "SERVICE_UNAVAILABLE", message });
    this.worldId = worldId;
    this.kind = kind;
  }
}

/** Words for what a world's reader or worker threw. Undefined for any other error, which is a bug of the caller's. */
export function explainFailure(worldId: string, error: unknown): MissingWorld | undefined {
  if (error instanceof WorldError) return { worldId, kind: error.kind, problem: error.message };
  if (error instanceof SextonError) return { worldId, ...explainWorkerFailure(worldId, error) };
  if (!(error instanceof TRPCError || error instanceof UserError)) return undefined;
  const kind = error instanceof TRPCError && error.code === "PRECONDITION_FAILED" ? "not_ready" : "fault";
  return { worldId, kind, problem: `The world ${worldId} can't be read. ${error.message}` };
}

function explainWorkerFailure(worldId: string, { code, status, message }: SextonError): Omit<MissingWorld, "worldId"> {
  const worker = `The worker of the world ${worldId}`;
  if (code === "timeout") return { kind: "slow", problem: `${worker} is not answering.` };
  if (code === "unreachable") return { kind: "down", problem: `${worker} is down. ${message}.` };
  if (code === "not_ready") return { kind: "not_ready", problem: `${worker} is not ready. ${message}.` };
  if (code === "wrong_world" || code === "not_found" || (code === "bad_answer" && (status ?? 0) < 500)) {
    const said = message.replace(/(?<![.?])$/, ".");
    return { kind: "wrong_address", problem: `The workerUrl of the world ${worldId} is wrong. ${said}` };
  }
  if (status === 401 || status === 403) return { kind: "token", problem: `${worker} doesn't accept the staff token.` };
  return { kind: code === "bad_answer" ? "down" : "fault", problem: `${worker} failed. ${message}.` };
}
