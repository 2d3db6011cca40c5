"use client";

import { CircleCheck, Clock } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useState } from "react";

const SHOWN_MS = 6000;

/** What was done, or with `unfinished`, what was begun and has yet to happen. */
export type Toast = string | { unfinished: string };

const ToastContext = createContext<(toast: Toast) => void>(() => {});

/** Returns a function that briefly confirms what was just done. Failures belong beside their form. */
export const useToast = () => use(ToastContext);

export function Toasts({ children }: { children: ReactNode }) {
  const [toast, setToast] = useState<{ message: string; isDone: boolean }>();
  const [show] = useState(
    () => (told: Toast) =>
      setToast(
        typeof told === "string" ? { message: told, isDone: true } : { message: told.unfinished, isDone: false },
      ),
  );
  useEffect(() => {
    if (!toast) return;
    const timer = setTimeout(() => setToast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <ToastContext value={show}>
      {children}
      <div role="status" aria-live="polite" className="pointer-events-none fixed right-5 bottom-5 z-50 max-w-sm">
        {toast && (
          <p className="wrap-anywhere flex gap-2 rounded-lg border bg-raised px-3.5 py-2.5 shadow-pop">
            {toast.isDone ? (
              <CircleCheck className="mt-0.5 size-4 shrink-0 text-good" />
            ) : (
              <Clock className="mt-0.5 size-4 shrink-0 text-warn" />
            )}
            {toast.message}
          </p>
        )}
      </div>
    </ToastContext>
  );
}
