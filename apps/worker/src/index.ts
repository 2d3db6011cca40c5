export { demoName } from "./demo/names.ts";
export { DEMO_TRAVELLER_PREFIX } from "./demo/stage.ts";
export { Engine, type FinishedTick, type SteppedTick } from "./engine/engine.ts";
export { InjectedFault } from "./engine/faults.ts";
export { listen } from "./http/server.ts";
export type { Retention, WorkerSettings } from "./settings.ts";
export { tokenChecker, tokensOf } from "./tokens.ts";
export { type RunningWorker, startWorker } from "./worker.ts";
