import { EQUIPMENT_SLOTS, MAX_ID_LENGTH } from "@sexton/protocol";
import type { ItemDefinition } from "@sexton/sim";
import { type Definition, entriesOf, Ids } from "./definitions.ts";
import type { Field } from "./field.ts";
import { type Documents, FILE_SKIPPED } from "./files.ts";
import { type Problems, quote } from "./problems.ts";
import { amount, flag, text } from "./values.ts";

const SLOTS = [...EQUIPMENT_SLOTS, "2h"] as const;
const ON_DEATH = ["keep", "destroy"] as const;
const NOTE_SUFFIX = "_noted";

interface Listed {
  item: ItemDefinition;
  noteable: boolean;
  fields: Field;
}

interface Items {
  listed: ItemDefinition[];
  notes: ItemDefinition[];
}

/** Items in subfolders come last, so that they can replace neither another item nor its bank note. */
export function readItems(documents: Documents, inSubfolders: Field[], problems: Problems): Items & { ids: Ids } {
  const ids = new Ids("item", documents);
  const entries = entriesOf(documents).map((entry) => readItem(ids.define(entry)));
  const notes = entries.flatMap((entry) => noteFor(entry, ids) ?? []);
  const more = readSubfolderItems(inSubfolders, ids, problems);
  return { listed: [...entries.map(({ item }) => item), ...more.listed], notes: [...notes, ...more.notes], ids };
}

function readSubfolderItems(roots: Field[], ids: Ids, problems: Problems): Items {
  const entries = roots
    .flatMap((root) => problems.tolerate(FILE_SKIPPED, () => entriesOf({ roots: [root] })) ?? [])
    .flatMap((entry) => {
      const listed = problems.tolerate("this item is skipped", () => readItem(ids.identify(entry)));
      if (listed) ids.add(listed.item.id, listed.fields);
      return listed ?? [];
    });
  const notes = entries.flatMap((entry) => problems.tolerate("it gets none", () => noteFor(entry, ids)) ?? []);
  return { listed: entries.map(({ item }) => item), notes };
}

function readItem({ id, name, fields }: Definition): Listed {
  const equipSlot = readSlot(fields.get("equipSlot"));
  const onDeath = fields.getIfValid("onDeath", (field) => field.asWord(ON_DEATH));
  const noteable = fields.getIfValid("noteable", (field) => field.as(flag)) ?? true;
  const item: ItemDefinition = {
    id,
    name,
    value: fields.get("value")?.as(amount) ?? 0,
    stackable: fields.get("stackable")?.as(flag) ?? false,
    tradeable: fields.get("tradeable")?.as(flag) ?? true,
    ...(equipSlot && { equipSlot }),
    ...(onDeath && { onDeath }),
  };
  return { item, noteable, fields };
}

function readSlot(field: Field | undefined): ItemDefinition["equipSlot"] {
  const written = field?.as(text)?.trim();
  if (!written) return undefined;
  return (
    SLOTS.find((slot) => slot === written.normalize("NFKC").toLowerCase()) ??
    field?.warn(`${quote(written)} isn't one of ${SLOTS.join(", ")}, so the item can't be worn`, "unknown slots")
  );
}

function noteFor({ item, noteable, fields }: Listed, ids: Ids): ItemDefinition | undefined {
  const id = item.id + NOTE_SUFFIX;
  // A file that lists the note itself has the last word on it.
  if (!noteable || item.stackable || !item.tradeable || ids.has(id)) return undefined;
  if (id.length > MAX_ID_LENGTH) {
    const most = MAX_ID_LENGTH - NOTE_SUFFIX.length;
    return fields.error(`the id must be at most ${most} characters, to leave room for its ${NOTE_SUFFIX} twin`);
  }
  ids.add(id, fields);
  return { id, name: `${item.name} (noted)`, value: item.value, stackable: true, tradeable: true, noteOf: item.id };
}
