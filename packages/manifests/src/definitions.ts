import { idSchema } from "@sexton/protocol";
import type { Field } from "./field.ts";
import type { Documents } from "./files.ts";
import { quote } from "./problems.ts";
import { text } from "./values.ts";

export interface Definition {
  id: string;
  name: string;
  fields: Field;
}

/** The ids of one kind of thing: each is defined once, and references are checked against them. */
export class Ids {
  readonly #kind: string;
  readonly #complete: boolean;
  readonly #places = new Map<string, string>();

  constructor(kind: string, { complete }: Documents) {
    this.#kind = kind;
    this.#complete = complete;
  }

  has(id: string): boolean {
    return this.#places.has(id);
  }

  add(id: string, source: Field): void {
    if (id && !this.has(id)) this.#places.set(id, source.place);
  }

  define(entry: Field, id?: string): Definition {
    const definition = this.identify(entry, id);
    this.add(definition.id, definition.fields);
    return definition;
  }

  /**
   * Reads an entry's id and name, without taking the id. An entry with no usable id is an error, but is still read, so
   * that its other mistakes are found too.
   */
  identify(entry: Field, id = entry.require("id")?.as(idSchema)): Definition {
    const fields = id === undefined ? entry : entry.named(id);
    const first = id && this.#places.get(id);
    if (first) fields.error(`duplicate ${this.#kind} id ${quote(id)}, first defined at ${first}`);
    if (id && /^\s|\s$|[\p{Cc}\p{Cf}]/u.test(id)) {
      fields.warn(`the id ${quote(id)} has an outer space or an invisible character, which commands must match`);
    }
    return { id: id ?? "", name: fields.get("name")?.as(text)?.trim() || (id ?? ""), fields };
  }

  /** The id that a field refers to, or nothing, with a warning, if it isn't defined. */
  resolve(reference: Field | undefined, outcome = "this entry is skipped"): string | undefined {
    const id = reference?.as(idSchema);
    if (id === undefined || this.has(id)) return id;
    if (this.#complete) reference?.warn(`no ${this.#kind} ${quote(id)} is defined, so ${outcome}`);
    return undefined;
  }
}

/** The entries of files that each hold a list, one bare entry, or an object wrapped round a list. */
export function entriesOf({ roots }: Pick<Documents, "roots">): Field[] {
  return roots.flatMap((root) => {
    if (root.isList) return root.asObjects();
    if (!root.isObject) return root.mustBe("a list of entries") ?? [];
    if (root.has("id")) return [root];
    const fields = root.keys().flatMap((key) => root.get(key) ?? []);
    const lists = fields.filter((field) => field.isListOfObjects);
    if (lists.length > 0 || fields.length === 0) return lists.flatMap((list) => list.asObjects());
    return root.error('must be a list of entries, an object that holds such a list, or one entry with an "id"') ?? [];
  });
}
