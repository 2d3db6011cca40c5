"use client";

import {
  type ComponentProps,
  createContext,
  type ReactNode,
  type SubmitEvent,
  use,
  useId,
  useRef,
  useState,
} from "react";
import { describeFailure, type Failure } from "./api";
import { Button } from "./button";
import { Notice } from "./notice";

/** Gives the text of one of the form's fields, by name. */
export type FieldReader = (name: string) => string;

const FormContext = createContext<{ pending: boolean; failure?: Failure }>({ pending: false });

interface FormProps {
  /** What it throws is shown beside the field that it names, or else by `FormFailure`. */
  onSubmit: (field: FieldReader) => Promise<unknown>;
  className?: string;
  children: ReactNode;
}

export function Form({ onSubmit, className = "flex flex-col gap-4", children }: FormProps) {
  const [pending, setPending] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  // A second click can arrive before React has rendered the first one's state.
  const busy = useRef(false);

  async function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    event.stopPropagation();
    if (busy.current) return;
    const form = event.currentTarget;
    const values = new FormData(form);
    busy.current = true;
    setPending(true);
    setFailure(undefined);
    try {
      await onSubmit((name) => String(values.get(name) ?? ""));
    } catch (error) {
      setFailure(placeFailure(describeFailure(error), form));
    } finally {
      busy.current = false;
      setPending(false);
    }
  }

  return (
    <FormContext value={{ pending, failure }}>
      {/* With `post`, a form sent before its script has loaded can't put a password in the address. */}
      <form method="post" noValidate onSubmit={submit} className={className}>
        {children}
      </form>
    </FormContext>
  );
}

/** Focuses the first faulty field. The overall message stays only if some fault has no field to appear beside. */
function placeFailure(failure: Failure, form: HTMLFormElement): Failure {
  const controls = Object.keys(failure.fieldErrors).map((name) => form.elements.namedItem(name));
  controls.find((control) => control instanceof HTMLElement)?.focus();
  const allPlaced = controls.length > 0 && controls.every((control) => control !== null);
  return allPlaced ? { ...failure, message: "" } : failure;
}

export function FormFailure() {
  const { failure } = use(FormContext);
  return failure?.message ? <Notice tone="bad">{failure.message}</Notice> : null;
}

export function SubmitButton({ variant = "primary", className = "", ...props }: ComponentProps<typeof Button>) {
  const { pending } = use(FormContext);
  // Not `disabled` while pending, which would drop the keyboard's focus.
  return (
    <Button
      type="submit"
      variant={variant}
      aria-disabled={pending}
      className={`aria-disabled:cursor-progress aria-disabled:opacity-70 ${className}`}
      {...props}
    />
  );
}

interface FieldProps {
  /** The path of the procedure's input that this field fills, such as `reason` or `items.0.quantity`. */
  name: string;
  label: string;
  hint?: ReactNode;
}

type ControlProps = Pick<ComponentProps<"input">, "id" | "name" | "className" | "aria-invalid" | "aria-describedby">;

/** A label, a hint and the server's message around any control. */
export function Field({
  name,
  label,
  hint,
  children,
}: FieldProps & { children: (control: ControlProps) => ReactNode }) {
  const id = useId();
  const error = use(FormContext).failure?.fieldErrors[name];
  const note = error ?? hint;
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({
        id,
        name,
        className: "input w-full",
        "aria-invalid": error !== undefined,
        "aria-describedby": note ? `${id}-note` : undefined,
      })}
      {note && (
        <p id={`${id}-note`} aria-live="polite" className={`text-xs ${error ? "text-bad" : "text-muted"}`}>
          {note}
        </p>
      )}
    </div>
  );
}

export function TextField({ name, label, hint, ...props }: FieldProps & ComponentProps<"input">) {
  return <Field {...{ name, label, hint }}>{(control) => <input autoComplete="off" {...control} {...props} />}</Field>;
}

export function TextAreaField({ name, label, hint, ...props }: FieldProps & ComponentProps<"textarea">) {
  return <Field {...{ name, label, hint }}>{(control) => <textarea rows={2} {...control} {...props} />}</Field>;
}

export function SelectField({ name, label, hint, ...props }: FieldProps & ComponentProps<"select">) {
  return <Field {...{ name, label, hint }}>{(control) => <select {...control} {...props} />}</Field>;
}
