"use client";

import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Button } from "./button";
import { FormFailure } from "./form";
import { useHoldSteady } from "./steady";

interface DialogProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  /** The button that opens it, and that gets the focus back. */
  trigger?: ReactElement;
  title: string;
  description: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** A modal dialog. Its children exist only while it is open, so each opening starts afresh. */
export function Dialog({ open, onOpenChange, trigger, title, description, wide, children }: DialogProps) {
  useHoldSteady(open);
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-scrim px-4 pt-[12vh] pb-8">
          <Radix.Content
            // A stray click, such as the second of a double click on the trigger, must not throw away a form.
            onInteractOutside={(event) => event.preventDefault()}
            className={`relative mx-auto rounded-xl border bg-raised p-5 shadow-pop outline-none ${wide ? "max-w-3xl" : "max-w-md"}`}
          >
            <Radix.Title className="wrap-anywhere pr-8 font-semibold text-base">{title}</Radix.Title>
            <Radix.Description asChild>
              <div className="wrap-anywhere mt-1 mb-4 text-muted">{description}</div>
            </Radix.Description>
            {children}
            <Radix.Close asChild>
              <Button variant="ghost" size="small" aria-label="Close" className="absolute top-4 right-3.5">
                <X />
              </Button>
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** The end of a dialog's form: its failure, if any, then Cancel beside the given buttons. */
export function DialogFooter({ children }: { children: ReactNode }) {
  return (
    <>
      <FormFailure />
      <div className="mt-1 flex justify-end gap-2">
        <Radix.Close asChild>
          <Button>Cancel</Button>
        </Radix.Close>
        {children}
      </div>
    </>
  );
}
