import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Outputs } from "../ui/api";
import { api, describeFailure, queryClient } from "../ui/api";
import type { Fault } from "./read-health";
import { CONSOLE_PATIENCE_MS, POLL_MS } from "./timing";

type Answer = Outputs["ops"]["health"];
export type Worker = NonNullable<Answer["worker"]>;

export interface Health extends Omit<Answer, "nowMs" | "otherVersion"> {
  /** Add it to the browser's clock, which may be wrong, to get the server's. */
  clockOffsetMs: number;
}

const queryKey = ["health"];

/** Never rejects and never hangs, so that what was last heard can't go on looking current. */
async function askHealth(): Promise<Health> {
  try {
    const { nowMs, ...answer } = await api.ops.health.query(undefined, {
      signal: AbortSignal.timeout(CONSOLE_PATIENCE_MS),
    });
    return { ...answer, clockOffsetMs: nowMs - Date.now() };
  } catch (error) {
    const { lastTick = null, clockOffsetMs = 0 } = queryClient.getQueryData<Health>(queryKey) ?? {};
    return { fault: faultOfConsole(error), worker: null, lastTick, clockOffsetMs };
  }
}

function faultOfConsole(error: unknown): Fault {
  const { code, message } = describeFailure(error);
  if (code !== "UNREACHABLE") return { state: "Unknown", title: "The console can't check the world", detail: message };
  const detail = "It is down or frozen, or your connection is. The world may have stopped too.";
  return { state: "Unknown", title: "The console isn't answering", detail };
}

/** The latest word on the worker. Undefined until the first. Only the banner, which every page has, need `poll`. */
export function useHealth({ poll = false } = {}): Health | undefined {
  // In the background too, so that a tab is never green from earlier when someone comes back to it.
  const polling = poll ? { refetchInterval: POLL_MS, refetchIntervalInBackground: true } : {};
  return useQuery({ queryKey, queryFn: askHealth, ...polling }).data;
}

/** The server's time, which goes on each second while the server is silent. */
export function useServerTime({ clockOffsetMs }: Health): number {
  const [, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((seconds) => seconds + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return Date.now() + clockOffsetMs;
}
