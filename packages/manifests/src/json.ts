import { printParseErrorCode, visit } from "jsonc-parser";
import { MAX_DEPTH, MAX_VALUES } from "./limits.ts";
import type { Problems } from "./problems.ts";
import { explainSyntaxError } from "./syntax-errors.ts";

/** A JSON value that remembers its line. Objects are maps, so that no key is special. */
export interface JsonNode {
  value: string | number | boolean | null | JsonNode[] | Map<string, JsonNode>;
  line: number;
  /** The line of an earlier, different value under the same key of the same object. */
  overridesLine?: number;
}

/** Ends a parse from inside the visitor, which has no other way out. */
class Abandoned extends Error {}

/** Reads JSON with comments and trailing commas. One reader's files share the limit on values. */
export class JsonReader {
  readonly #problems: Problems;
  #values = 0;

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  read(path: string, text: string): JsonNode | undefined {
    if (this.#values > MAX_VALUES && this.#problems.hasErrors) return undefined;
    const tree = new TreeBuilder();
    let broken = false;
    const report = (line: number, cause: string) => {
      broken = true;
      this.#problems.error(`${path}:${line + 1}: ${cause}`);
    };
    const abandon = (line: number, cause: string) => {
      report(line, cause);
      throw new Abandoned();
    };
    const add = (value: JsonNode["value"], line: number) => {
      if (++this.#values > MAX_VALUES) abandon(line, `the manifests hold over ${MAX_VALUES} values, the limit`);
      tree.add({ value, line: line + 1 });
      if (tree.depth > MAX_DEPTH) abandon(line, `is nested more than ${MAX_DEPTH} levels deep, the limit`);
    };
    try {
      visit(
        text,
        {
          onObjectBegin: (_offset, _length, line) => add(new Map(), line),
          onArrayBegin: (_offset, _length, line) => add([], line),
          onLiteralValue: (value, _offset, _length, line) => add(value, line),
          onObjectProperty: (key) => tree.name(key),
          onObjectEnd: () => tree.close(),
          onArrayEnd: () => tree.close(),
          onError: (error, offset, length, line, column) => {
            const code = printParseErrorCode(error);
            const cause = `broken JSON at column ${column + 1}: ${explainSyntaxError(code, text, offset, length)}`;
            // The parser finds its feet after a missing comma. After anything else it reports echoes.
            if (code === "CommaExpected" && '"{['.includes(text.charAt(offset))) report(line, cause);
            else abandon(line, cause);
          },
        },
        { allowTrailingComma: true },
      );
    } catch (error) {
      if (!(error instanceof Abandoned)) throw error;
    }
    return broken ? undefined : tree.root;
  }
}

class TreeBuilder {
  root: JsonNode | undefined;
  readonly #open: (JsonNode[] | Map<string, JsonNode>)[] = [];
  #key = "";

  get depth(): number {
    return this.#open.length;
  }

  name(key: string): void {
    this.#key = key;
  }

  add(node: JsonNode): void {
    const parent = this.#open.at(-1);
    if (parent === undefined) this.root = node;
    else if (Array.isArray(parent)) parent.push(node);
    else {
      const earlier = parent.get(this.#key);
      if (earlier) node.overridesLine = earlier.value === node.value ? earlier.overridesLine : earlier.line;
      parent.set(this.#key, node);
    }
    if (typeof node.value === "object" && node.value !== null) this.#open.push(node.value);
  }

  close(): void {
    this.#open.pop();
  }
}
