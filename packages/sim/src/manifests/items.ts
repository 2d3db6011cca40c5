import { EQUIPMENT_SLOTS, type ItemDefinition } from "../catalog/catalog.ts";
import { MAX_ID_LENGTH } from "../commands/schemas.ts";
import { type Definition, entriesOf, Ids } from "./definitions.ts";
import type { Field } from "./field.ts";
import type { Documents } from "./files.ts";
import { quote } from "./problems.ts";
import { amount, flag, text } from "./values.ts";

const SLOTS = [...EQUIPMENT_SLOTS, "2h"] as const;
const NOTE_SUFFIX = "_noted";

export function readItems(documents: Documents): { listed: ItemDefinition[]; notes: ItemDefinition[]; ids: Ids } {
  const ids = new Ids("item", documents);
  const entries = entriesOf(documents).map((entry) => {
    const definition = ids.define(entry);
    return { item: readItem(definition), fields: definition.fields };
  });
  const notes = entries.flatMap(({ item, fields }) => noteFor(item, fields, ids) ?? []);
  return { listed: entries.map(({ item }) => item), notes, ids };
}

function readItem({ id, name, fields }: Definition): ItemDefinition {
  const equipSlot = readSlot(fields.get("equipSlot"));
  return {
    id,
    name,
    value: fields.get("value")?.as(amount) ?? 0,
    stackable: fields.get("stackable")?.as(flag) ?? false,
    tradeable: fields.get("tradeable")?.as(flag) ?? true,
    ...(equipSlot && { equipSlot }),
  };
}

function readSlot(field: Field | undefined): ItemDefinition["equipSlot"] {
  const written = field?.as(text)?.trim();
  if (!written) return undefined;
  return (
    SLOTS.find((slot) => slot === written.normalize("NFKC").toLowerCase()) ??
    field?.warn(`${quote(written)} isn't one of ${SLOTS.join(", ")}, so the item can't be worn`, "unknown slots")
  );
}

function noteFor(item: ItemDefinition, fields: Field, ids: Ids): ItemDefinition | undefined {
  const id = item.id + NOTE_SUFFIX;
  // A file that lists the note itself has the last word on it.
  if (item.stackable || !item.tradeable || ids.has(id)) return undefined;
  if (id.length > MAX_ID_LENGTH) {
    const most = MAX_ID_LENGTH - NOTE_SUFFIX.length;
    return fields.error(`the id must be at most ${most} characters, to leave room for its ${NOTE_SUFFIX} twin`);
  }
  ids.add(id, fields);
  return { id, name: `${item.name} (noted)`, value: item.value, stackable: true, tradeable: true, noteOf: item.id };
}
