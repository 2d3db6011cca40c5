// Runs the fleet's own code on real worlds, with something else happening between its requests, or its process dying.
import type { FleetWorld } from "@sexton/fleet";
import type { Command } from "@sexton/protocol";

/** Is awaited before and after each request. A question has no command. With "die", nothing more is sent or heard. */
export type Interrupt = (moment: "before" | "after", command?: Command) => Promise<"die" | undefined>;

/** Gives undefined if it died. Either way, all that it sent has been answered. */
export async function runInterrupted<T>(
  worlds: FleetWorld[],
  interrupt: Interrupt,
  work: (worlds: FleetWorld[]) => Promise<T>,
): Promise<T | undefined> {
  const underWay: Promise<unknown>[] = [];
  let dead = false;
  let end: (failure?: unknown) => void = () => {};
  const died = new Promise<undefined>((resolve, reject) => {
    end = (failure) => {
      dead = true;
      if (failure) reject(failure);
      else resolve(undefined);
    };
  });
  const pause = async (...at: Parameters<Interrupt>) => {
    if (!dead) await track(interrupt(...at).then((verdict) => verdict && end(), end));
    if (dead) await new Promise(() => {});
  };
  const track = <Answer>(request: Promise<Answer>) => {
    underWay.push(request);
    return request;
  };
  const around = async (request: () => Promise<unknown>, command?: Command) => {
    await pause("before", command);
    return track(request()).finally(() => pause("after", command));
  };

  const wrapped = worlds.map(({ id, reader, worker }) => ({
    id,
    reader: new Proxy(reader, {
      get: (routers, name) =>
        new Proxy(Reflect.get(routers, name), {
          get: (router, question) => (input: unknown) => around(() => router[question](input)),
        }),
    }),
    worker: new Proxy(worker, {
      get:
        (client, method) =>
        (...args: [Command]) =>
          around(() => Reflect.get(client, method).apply(client, args), method === "send" ? args[0] : undefined),
    }),
  }));
  try {
    return await Promise.race([work(wrapped), died]);
  } finally {
    end();
    await Promise.allSettled(underWay);
  }
}
