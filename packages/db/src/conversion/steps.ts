import { LEDGER_STEP } from "./ledger.ts";
import { LOG_STEPS } from "./log.ts";
import { PLAYERS_STEP } from "./players.ts";
import { RECORD_STEPS } from "./records.ts";
import type { ConversionStep } from "./step.ts";

/** In the order that they run. Every table that none of them stands for is copied as it is, before the first. */
export const STEPS: readonly ConversionStep[] = [PLAYERS_STEP, LEDGER_STEP, ...RECORD_STEPS, ...LOG_STEPS];
