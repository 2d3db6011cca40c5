// Many worlds, seen from outside: reaching them, and keeping each character in exactly one.

export { type CallBackRequest, callBack, settleTie, type TieRequest } from "./admin.ts";
export { type AskOptions, askWorlds, type FleetAnswers } from "./ask.ts";
export { carryParcels } from "./carry.ts";
export { type CheckOptions, checkFleet, RETIRED_DAYS } from "./check.ts";
export { type Located, locate } from "./locate.ts";
export { mendFleet } from "./mend.ts";
export type * from "./report.ts";
export { type ConnectOptions, connectWorld, type FleetWorld } from "./world.ts";
export { explainFailure, type MissingWorld, type ProblemKind, WorldError } from "./world-error.ts";
export { readWorldsFile, WORLD_ID, WORLD_ID_RULE, type WorldEntry } from "./worlds-file.ts";
