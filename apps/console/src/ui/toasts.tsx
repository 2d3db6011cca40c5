"use client";

import { CircleCheck } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useState } from "react";

const SHOWN_MS = 6000;

const ToastContext = createContext<(message: string) => void>(() => {});

/** Returns a function that briefly confirms what was just done. Failures belong beside their form. */
export const useToast = () => use(ToastContext);

export function Toasts({ children }: { children: ReactNode }) {
  const [toast, setToast] = useState<{ message: string }>();
  const [show] = useState(() => (message: string) => setToast({ message }));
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
            <CircleCheck className="mt-0.5 size-4 shrink-0 text-good" />
            {toast.message}
          </p>
        )}
      </div>
    </ToastContext>
  );
}
