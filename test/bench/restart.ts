import { TestWorker, type WorkerOptions } from "../harness/index.ts";
import { figure, type Spread, spreadOf } from "./report.ts";

const RESTARTS = 3;

/** The seconds from starting each of these workers to the end of its first tick. They take turns. */
export async function timeRestarts(workers: WorkerOptions[]): Promise<Spread[]> {
  const runs = workers.map((options) => ({ options, seconds: [] as number[] }));
  for (let restart = 0; restart < RESTARTS; restart++) {
    for (const { options, seconds } of runs) {
      const startedAt = performance.now();
      const worker = await TestWorker.start({ ...options, clock: "manual" });
      await worker.client.ticks(1);
      seconds.push((performance.now() - startedAt) / 1000);
      await worker.stop("SIGKILL");
    }
  }
  return runs.map(({ seconds }) => spreadOf(seconds));
}

export const describeRestarts = ({ median, max }: Spread) =>
  `Median ${figure(median)} s, worst of ${RESTARTS} ${figure(max)} s`;
