"use client";

import { useRef } from "react";
import { v7 as uuidv7 } from "uuid";
import { describeFailure } from "./api";

/**
 * Returns a function that runs an attempt under a command id. The id stays the same until the worker has
 * answered it, so an action whose answer was lost happens once, however often it is sent again.
 */
export function useCommandId() {
  const unanswered = useRef<string>(undefined);
  return async <Result>(attempt: (commandId: string) => Promise<Result>): Promise<Result> => {
    unanswered.current ??= uuidv7();
    try {
      const result = await attempt(unanswered.current);
      unanswered.current = undefined;
      return result;
    } catch (error) {
      // The worker remembers a refusal too, and would give it again for the same id.
      const { refusalCode } = describeFailure(error);
      if (refusalCode !== undefined && refusalCode !== "id_conflict") unanswered.current = undefined;
      throw error;
    }
  };
}
