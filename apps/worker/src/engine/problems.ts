import { storageProblem } from "@sexton/sqlite";
import { InjectedFault } from "./faults.ts";

export const isBug = (error: unknown) => !(error instanceof InjectedFault) && storageProblem(error) === undefined;

/** Why a write failed, if it is worth trying again. Any other error is a bug, and is thrown on. */
export function writeProblem(error: unknown): string {
  const problem = error instanceof InjectedFault ? error.message : storageProblem(error);
  if (problem === undefined) throw error;
  return problem;
}
