// The worlds file: where each world's worker and reader are, and which variable holds its token.
import { readFileSync, statSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export interface WorldEntry {
  id: string;
  workerUrl: string;
  readerUrl: string;
  /** The staff token, which both the worker and the reader take. */
  token: string;
}

type Environment = Record<string, string | undefined>;

/** A world's id goes into metric labels, queue keys, cookie names and URLs. */
export const WORLD_ID = /^[A-Za-z0-9][\w.-]{0,63}$/;
export const WORLD_ID_RULE = "up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit";

const DEFAULT_TOKEN_VARIABLE = "SEXTON_STAFF_TOKEN";
const MAX_FILE_BYTES = 1024 * 1024;
const MISTAKES_LISTED = 50;
const KEYS = ["id", "workerUrl", "readerUrl", "tokenVariable"] as const;
const EXAMPLE = '{"id": "north", "workerUrl": "http://10.0.0.1:4600", "readerUrl": "http://10.0.0.1:4601"}';

type Fields = Partial<Record<(typeof KEYS)[number], string>>;
type Report = (mistake: string) => void;

/** Throws a `UserError` that lists every mistake, each with its line and its world. */
export function readWorldsFile(path: string, env: Environment = process.env): WorldEntry[] {
  const text = readText(path);
  const lineAt = lineFinder(text);
  const nodes = parseList(path, text, lineAt);
  const mistakes: string[] = [];
  const claim = claims();
  const entries = nodes.map((node, index) => {
    const found: string[] = [];
    const report: Report = (mistake) => found.push(mistake);
    const fields = readFields(node, report);
    const name = fields?.id ? `world ${quoted(fields.id)}` : `entry ${index + 1}`;
    const entry = fields && toEntry(fields, env, report);
    if (entry) claim(entry, `${name} on line ${lineAt(node.offset)}`, report);
    for (const mistake of found) mistakes.push(`${path}:${lineAt(node.offset)}: ${name}: ${mistake}`);
    return entry;
  });
  if (mistakes.length === 0) return entries.filter((entry) => entry !== undefined);
  const more = mistakes.length > MISTAKES_LISTED ? [`and ${mistakes.length - MISTAKES_LISTED} more`] : [];
  throw new UserError(["The worlds file can't be used:", ...mistakes.slice(0, MISTAKES_LISTED), ...more].join("\n  "));
}

const quoted = (text: string) => JSON.stringify(text.slice(0, 80));

function readText(path: string): string {
  const refuse = (why: string) => new UserError(`The worlds file ${path} ${why}.`);
  let bytes: Buffer;
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw refuse("is larger than 1 MiB, the limit");
    bytes = readFileSync(path);
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    if (error.code === "EISDIR") throw refuse("is a folder");
    throw refuse(error.code === "ENOENT" ? "doesn't exist" : `can't be read (${error.code})`);
  }
  // Windows PowerShell writes UTF-16. The decoder drops a byte order mark.
  const [first, second] = bytes;
  const wide = first === 0xff || second === 0 ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : undefined;
  return new TextDecoder(wide).decode(bytes);
}

/** Gives the line of an offset. Offsets must be asked for in order. */
function lineFinder(text: string): (offset: number) => number {
  let [line, reached] = [1, 0];
  return (offset) => {
    for (; reached < offset; reached++) if (text[reached] === "\n") line++;
    return line;
  };
}

function parseList(path: string, text: string, lineAt: (offset: number) => number): Node[] {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    // Brackets nested deeper than the stack, which is no list of worlds either.
    if (!(error instanceof RangeError)) throw error;
  }
  const [broken] = errors;
  if (broken) {
    const cause = printParseErrorCode(broken.error).replace(/(?<=.)[A-Z]/g, " $&");
    throw new UserError(`${path}:${lineAt(broken.offset)}: the worlds file is not JSON: ${cause.toLowerCase()}.`);
  }
  if (root?.type === "array" && root.children?.length) return root.children;
  throw new UserError(`The worlds file ${path} must be a list of one world or more, such as [${EXAMPLE}].`);
}

/** A field that is there but unusable is empty, so that it isn't also reported as missing. */
function readFields(node: Node, report: Report): Fields | undefined {
  if (node.type !== "object") return void report(`it must look like ${EXAMPLE}`);
  const fields: Fields = {};
  for (const { children: [name, value] = [] } of node.children ?? []) {
    const written = String(name?.value);
    const key = KEYS.find((known) => known.toLowerCase() === written.toLowerCase().replace(/[\s_-]/g, ""));
    const text = value?.type === "string" ? String(value.value).trim() : "";
    if (!key) report(`${quoted(written)} is not a key. The keys are ${KEYS.join(", ")}`);
    else if (key in fields) report(`${key} is given twice`);
    else if (key !== "tokenVariable" || value?.type !== "null") {
      if (!text) report(value?.type === "string" ? `${key} is empty` : `${key} must be text, in quotes`);
      fields[key] = text;
    }
  }
  return fields;
}

function toEntry(fields: Fields, env: Environment, report: Report): WorldEntry {
  for (const key of ["id", "workerUrl", "readerUrl"]) if (!(key in fields)) report(`${key} is missing`);
  const { id = "", workerUrl, readerUrl, tokenVariable = DEFAULT_TOKEN_VARIABLE } = fields;
  if (id && !WORLD_ID.test(id)) report(`id must be ${WORLD_ID_RULE}`);
  return {
    id,
    workerUrl: workerUrl ? toAddress("workerUrl", workerUrl, report) : "",
    readerUrl: readerUrl ? toAddress("readerUrl", readerUrl, report) : "",
    token: tokenVariable && readToken(tokenVariable, env, report),
  };
}

/** A path is kept, for a world behind a proxy. The text is never quoted, since it may hold a password. */
function toAddress(key: string, text: string, report: Report): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) report(`${key} must be an address such as http://10.0.0.1:4600`);
  else if (url.username || url.password) report(`${key} can't hold a user or a password`);
  else if (url.search || url.hash) report(`${key} can't hold a ? or a #`);
  else return url.origin + url.pathname.replace(/\/+$/, "");
  return "";
}

/** While a token is being replaced the variable holds several, and the first is the one to send. */
function readToken(variable: string, env: Environment, report: Report): string {
  // Not quoted, in case the token itself was written here.
  if (!/^[A-Za-z_]\w*$/.test(variable)) {
    report("tokenVariable must be the name of a variable, such as NORTH_STAFF_TOKEN");
    return "";
  }
  const token = (Object.hasOwn(env, variable) && env[variable]?.split(",")[0]?.trim()) || "";
  if (!token) report(`its staff token is read from the variable ${variable}, which is not set`);
  else if (!/^[!-~]+$/.test(token)) report(`the token in ${variable} must be ASCII characters, with no spaces`);
  return token;
}

/** Reports an id or an address that an earlier field has. Ids that differ only in case are too easily mistaken. */
function claims(): (entry: WorldEntry, owner: string, report: Report) => void {
  const owners = new Map<string, string>();
  return (entry, owner, report) => {
    for (const key of ["id", "workerUrl", "readerUrl"] as const) {
      const value = key === "id" ? entry.id.toLowerCase() : entry[key];
      const earlier = owners.get(value);
      if (earlier) report(`${key} is the same as the ${earlier}`);
      else if (value) owners.set(value, `${key} of ${owner}`);
    }
  };
}
