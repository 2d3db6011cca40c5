"use client";

import type { Worlds } from "@sexton/staff";
import { useState } from "react";
import { Field, type FieldReader } from "../ui/form";
import { useMember } from "../ui/status";
import { useWorlds } from "../ui/worlds";

const CHOSEN = "chosenWorlds";
const HINT = "The role counts only in these. They see nothing of the others.";

/** What a `WorldsField` holds. Undefined if the form has none. */
export function chosenWorlds(field: FieldReader): string[] | null | undefined {
  return field(CHOSEN) ? JSON.parse(field(CHOSEN)) : undefined;
}

/** Chooses among the worlds that the admin may give, and any that the account already has. */
export function WorldsField({ current, hint = HINT }: { current: Worlds; hint?: string }) {
  const [self, open] = [useMember(), useWorlds()];
  const [isAll, setAll] = useState(current === null);
  const [ticked, setTicked] = useState(current ?? []);
  const offered = [...new Set([...open, ...(current ?? [])])];
  const tick = (id: string, on: boolean) => setTicked(on ? [...ticked, id] : ticked.filter((other) => other !== id));
  return (
    <Field name="worlds" label="Worlds" hint={hint}>
      {({ className: _, ...control }) => (
        <fieldset {...control} aria-label="Worlds" className="grid max-h-52 gap-1.5 overflow-y-auto sm:grid-cols-2">
          <input type="hidden" name={CHOSEN} value={JSON.stringify(isAll ? null : ticked)} />
          {self.worlds === null && (
            <label className="flex items-center gap-2 sm:col-span-2">
              <input type="checkbox" checked={isAll} onChange={(event) => setAll(event.target.checked)} />
              All worlds, also those added later
            </label>
          )}
          {offered.map((id) => (
            <label key={id} className="wrap-anywhere flex items-center gap-2">
              <input
                type="checkbox"
                disabled={isAll}
                checked={isAll || ticked.includes(id)}
                onChange={(event) => tick(id, event.target.checked)}
              />
              {id}
              {!open.includes(id) && <span className="text-muted">(not in the worlds file)</span>}
            </label>
          ))}
        </fieldset>
      )}
    </Field>
  );
}
