import { TICK_MS } from "@sexton/sim";
import type { Logger } from "pino";
import type { TickerLink } from "./ticker/ticker-link.ts";

/** Logs what goes wrong in the ticker. A problem that lasts is logged when it begins and when it ends. */
export function logTicker(ticker: TickerLink, log: Logger): void {
  let commitProblem: string | undefined;
  let saveProblem: string | undefined;

  ticker.on("commitFailed", ({ tick, problem }) => {
    if (problem !== commitProblem)
      log.error({ tick, problem }, "A tick can't be committed. The world holds still until it can");
    commitProblem = problem;
  });
  ticker.on("committed", () => {
    if (commitProblem) log.warn("Ticks are being committed again");
    commitProblem = undefined;
  });
  ticker.on("ticked", ({ report: { timing, saveFailures, saveProblem: problem, brokenCommands, bug } }) => {
    if (timing.durationMs > TICK_MS) log.warn(timing, "A tick overran");
    if (brokenCommands > 0) {
      log.error(
        { tick: timing.tick, commands: brokenCommands, bug },
        "A command broke an invariant. It was refused and changed nothing, and the world carries on",
      );
    }
    if (problem && problem !== saveProblem) {
      log.warn(
        { tick: timing.tick, players: saveFailures, problem },
        "Holdings could not be saved. The ledger has them, so nothing is lost",
      );
    }
    saveProblem = problem;
  });
  ticker.on("upkeepFailed", ({ task, problem }) =>
    log.warn({ task, problem }, "Upkeep failed, and will be tried again"),
  );
}
