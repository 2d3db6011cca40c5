import type { z } from "zod";
import type { JsonNode } from "./json.ts";
import { type Problems, quote, shorten } from "./problems.ts";
import { resembles } from "./spelling.ts";
import { explainIssue, unquote } from "./values.ts";

/**
 * A value in a manifest, and where it stands. Reading one as the wrong kind of thing records an error and gives
 * nothing, so that a reader carries on with a default and one run finds every mistake.
 */
export class Field {
  readonly file: string;
  readonly #node: JsonNode;
  readonly #problems: Problems;
  readonly #path: string;

  constructor(file: string, node: JsonNode, problems: Problems, path = "") {
    this.file = file;
    this.#node = node;
    this.#problems = problems;
    this.#path = path;
  }

  get place(): string {
    return `${this.file}:${this.#node.line}`;
  }

  get isObject(): boolean {
    return this.#node.value instanceof Map;
  }

  get isText(): boolean {
    return typeof this.#node.value === "string";
  }

  get isList(): boolean {
    return Array.isArray(this.#node.value);
  }

  get isListOfObjects(): boolean {
    const { value } = this.#node;
    return Array.isArray(value) && (value.length === 0 || value.some((entry) => entry.value instanceof Map));
  }

  /** Whether the value is `word`, in any case. */
  isWord(word: string): boolean {
    const { value } = this.#node;
    return typeof value === "string" && value.toLowerCase() === word;
  }

  /** The same value, which messages call `name`: an id is easier to find than a position in a list. */
  named(name: string): Field {
    return new Field(this.file, this.#node, this.#problems, shorten(name));
  }

  error(cause: string): undefined {
    this.#problems.error(this.#locate(cause));
  }

  warn(cause: string, kind?: string): undefined {
    this.#problems.warn(this.#locate(cause), kind && `${kind} in ${this.file}`);
  }

  /** Reports that the value isn't what its place calls for. */
  mustBe(expected: string): undefined {
    return this.error(`must be ${expected}, not ${this.#describe()}`);
  }

  asObject(): Field | undefined {
    return this.isObject ? this : this.mustBe("an object");
  }

  asList(): Field[] {
    const { value } = this.#node;
    if (!Array.isArray(value)) return this.mustBe("a list") ?? [];
    return value.map((node, index) => new Field(this.file, node, this.#problems, `${this.#path}[${index}]`));
  }

  /** The objects of a list. One bare object is a list of one, which is how PowerShell saves such a list. */
  asObjects(): Field[] {
    return this.isObject ? [this] : this.asList().filter((entry) => entry.asObject());
  }

  /** One of a few words, however it is cased or padded. */
  asWord<Word extends string>(words: readonly Word[]): Word | undefined {
    const { value } = this.#node;
    const written = typeof value === "string" ? value.normalize("NFKC").trim().toLowerCase() : undefined;
    return words.find((word) => word === written) ?? this.mustBe(words.map(quote).join(" or "));
  }

  as<T>(schema: z.ZodType<T>): T | undefined {
    const { value } = this.#node;
    // Adding 0 turns -0, which JSON can't store, into 0.
    let result = schema.safeParse(typeof value === "number" ? value + 0 : value);
    const meant = result.success ? undefined : unquote(value);
    if (meant !== undefined && expectedType(result.error) === typeof meant) {
      result = schema.safeParse(meant);
      const advice = typeof meant === "string" ? "should be in quotes" : "should not be in quotes";
      if (result.success)
        this.warn(`${this.#describe()} ${advice}; read as ${JSON.stringify(meant)}`, "misquoted values");
    }
    return result.success ? result.data : this.mustBe(explainIssue(result.error.issues[0]));
  }

  has(key: string): boolean {
    const { value } = this.#node;
    return value instanceof Map && (value.get(key)?.value ?? null) !== null;
  }

  /** An object's keys, apart from notes such as `$schema` and `_comment`. */
  keys(): string[] {
    const { value } = this.#node;
    return value instanceof Map ? [...value.keys()].filter((key) => !/^([$_]|\/\/)/.test(key)) : [];
  }

  /** A field of an object. Null counts as absent. */
  get(key: string): Field | undefined {
    const { value } = this.#node;
    if (!(value instanceof Map)) return undefined;
    const node = value.get(key);
    if (!node) return this.#warnIfMisspelt(key, value);
    const field = this.#child(key, node);
    if (node.overridesLine) field.error(`is a duplicate of the key on line ${node.overridesLine}; keep one of them`);
    return node.value === null ? undefined : field;
  }

  /**
   * A field whose name a game may have for something of its own. If `read` finds fault with it, that is a warning and the
   * field is ignored.
   */
  getIfValid<T>(key: string, read: (field: Field) => T): T | undefined {
    const readField = () => {
      const field = this.get(key);
      return field && read(field);
    };
    return this.#problems.tolerate("it is ignored", readField, `ignored "${key}" fields in ${this.file}`);
  }

  require(key: string): Field | undefined {
    return this.get(key) ?? this.error(`"${key}" is missing`);
  }

  /** The first of several names for one setting. */
  getAny(...keys: string[]): Field | undefined {
    const [key, ...others] = keys.filter((name) => this.has(name));
    if (key === undefined) return keys.map((name) => this.get(name)).find(Boolean);
    const field = this.get(key);
    for (const other of others.map((name) => this.get(name))) {
      if (other && field && other.#node.value !== field.#node.value) other.warn(`is ignored in favour of "${key}"`);
    }
    return field;
  }

  #warnIfMisspelt(key: string, fields: Map<string, JsonNode>): undefined {
    for (const [written, node] of fields) {
      if (resembles(written, key))
        this.#child(written, node).warn(`is ignored; did you mean "${key}"?`, "misspelt fields");
    }
  }

  #child(key: string, node: JsonNode): Field {
    return new Field(this.file, node, this.#problems, this.#path ? `${this.#path}.${shorten(key)}` : shorten(key));
  }

  #locate(cause: string): string {
    return this.#path ? `${this.place}: ${this.#path}: ${cause}` : `${this.place}: ${cause}`;
  }

  #describe(): string {
    const { value } = this.#node;
    if (this.isObject) return "an object";
    if (this.isList) return "a list";
    return typeof value === "string" ? quote(value) : String(value);
  }
}

function expectedType(error: z.ZodError | undefined): string | undefined {
  const issue = error?.issues[0];
  return issue?.code === "invalid_type" ? issue.expected : undefined;
}
