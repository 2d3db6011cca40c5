"use client";

import { itemDataSchema, plainMessage } from "@sexton/protocol";
import { type ItemDefinition, type LoadoutEntry, parseItemData } from "@sexton/sim";
import { Settings2 } from "lucide-react";
import { useState } from "react";
import type { Outputs } from "../ui/api";
import { Button } from "../ui/button";
import { Dialog, DialogFooter } from "../ui/dialog";
import { type FieldReader, Form, SelectField, SubmitButton, TextAreaField } from "../ui/form";

export type Container = Outputs["lab"]["preview"]["containers"][number];

interface EntryOptionsProps {
  entry: LoadoutEntry & { name: string; definition: ItemDefinition | undefined };
  containers: Container[];
  onChange: (changes: Partial<LoadoutEntry>) => void;
}

/** Puts an entry of the loadout in a container, or gives it its own data. */
export function EntryOptions({ entry, containers, onChange }: EntryOptionsProps) {
  const [open, setOpen] = useState(false);
  const takesData = entry.definition?.stackable === false || entry.data !== undefined;
  const takesContainer = containers.length > 0 || entry.container !== undefined;
  if (!takesData && !takesContainer) return null;

  async function submit(field: FieldReader) {
    const [container, text] = [field("container") || undefined, field("data").trim()];
    const data = parseItemData(text);
    if (text !== "" && !data) throw new Error('The data must be a JSON object, such as {"charges": 250}.');
    const limit = data && itemDataSchema.safeParse(data).error?.issues[0];
    if (limit) throw new Error(plainMessage(limit).replace(/^It /, "The data "));
    onChange({ container, data, ...(container && { equipped: false }), ...(data && { quantity: 1 }) });
    setOpen(false);
  }

  const trigger = (
    <Button size="small" variant="ghost" aria-label={`Options for ${entry.name}`}>
      <Settings2 />
    </Button>
  );
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      trigger={trigger}
      title={entry.name}
      description="How the player holds it."
    >
      <Form onSubmit={submit}>
        {takesContainer && (
          <SelectField name="container" label="Container" defaultValue={entry.container ?? ""}>
            <option value="">None: worn or in the inventory</option>
            {containers.map(({ name, drops }) => (
              <option key={name} value={name}>
                {name} ({drops ? "dropped at a death" : "untouched by a death"})
              </option>
            ))}
          </SelectField>
        )}
        {takesData && (
          <TextAreaField
            name="data"
            label="Data"
            hint="A JSON object. With it, this is a single unit that has its own id."
            placeholder='{"charges": 250}'
            defaultValue={entry.data && JSON.stringify(entry.data)}
          />
        )}
        <DialogFooter>
          <SubmitButton>Save</SubmitButton>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
