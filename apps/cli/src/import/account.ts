// One line of an import file, as a command or as what is wrong with it.
import { type CommandOf, commandSchema } from "@sexton/protocol";
import { validateCommand } from "@sexton/sim";
import { visit } from "jsonc-parser";
import type { z } from "zod";
import { MAX_LINE_LENGTH } from "./lines.ts";

export type Account = CommandOf<"player.import">;
export type ReadLine = { account: Account } | { fault: string; playerId?: string };

const FIELDS = ["playerId", "name", "position", "inventory", "equipment", "containers"];
const MAX_SHOWN_LENGTH = 100;
const MAX_ISSUES_SHOWN = 3;
/** As deep as a request may be, less what is wrapped round a line. */
const MAX_DEPTH = 60;

export function readAccount(text: string): ReadLine {
  if (text.length > MAX_LINE_LENGTH) return { fault: "is over 8 MiB, the most that one player can be" };
  const damagedAt = text.indexOf("\ufffd");
  if (damagedAt >= 0) return { fault: `isn't UTF-8 or UTF-16, at ${around(text, damagedAt)}; save the file as UTF-8` };
  let line: unknown;
  try {
    line = JSON.parse(text);
  } catch (error) {
    return { fault: describeSyntaxError(text, error) };
  }
  if (!isObject(line)) return { fault: `must be one player's object, not ${shorten(text)}` };
  const playerId = typeof line.playerId === "string" ? line.playerId : undefined;
  const unknown = Object.keys(line).find((key) => !FIELDS.includes(key));
  const fault =
    unknown === undefined ? findLoss(text, line) : `${show(unknown)} isn't one of the fields ${FIELDS.join(", ")}`;
  if (fault) return { fault, playerId };

  const asWritten = validateCommand({ ...line, type: "player.import" }, "staff");
  if (asWritten.type === "player.import") return { account: asWritten };
  const tidied = { ...tidyLine(line), type: "player.import" };
  const { data, error } = commandSchema.safeParse(tidied, { reportInput: true });
  if (data?.type === "player.import") return { account: data };
  return { fault: (error?.issues ?? []).slice(0, MAX_ISSUES_SHOWN).map(describeIssue).join("; "), playerId };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function describeSyntaxError(text: string, error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const position = /at position (\d+)/.exec(message)?.[1];
  const where = position === undefined ? shorten(text) : around(text, Number(position));
  return `isn't JSON (${message.replace(/( in JSON)? at position .*|, (\.\.\.)?".*/s, "")}): ${where}`;
}

/** What `JSON.parse` gave up without a word: the first of two values for one key, or the last digits of a number. */
function findLoss(text: string, line: object): string | undefined {
  const keys = countKeys(line, MAX_DEPTH);
  if (Number.isNaN(keys)) return `is nested more than ${MAX_DEPTH} deep`;
  // The quick test passes nearly every line. A colon or a long number inside a string only costs the slow one.
  if (countColons(text) === keys && !/\d{16}/.test(text)) return undefined;
  const open: Set<string>[] = [];
  let loss: string | undefined;
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty: (key) => {
      if (open.at(-1)?.has(key)) loss ??= `has the key ${show(key)} twice in one object`;
      open.at(-1)?.add(key);
    },
    onLiteralValue: (value, offset, length) => {
      const written = text.slice(offset, offset + length);
      if (!/^-?\d+$/.test(written) || Number.isSafeInteger(value)) return;
      loss ??= `the number ${shorten(written)} is too long to keep exactly; put it in quotes`;
    },
  });
  return loss;
}

/** NaN if the value is too deep. */
function countKeys(value: unknown, depthLeft: number): number {
  if (typeof value !== "object" || value === null) return 0;
  if (depthLeft === 0) return Number.NaN;
  const children = Object.values(value);
  let keys = Array.isArray(value) ? 0 : children.length;
  for (const child of children) keys += countKeys(child, depthLeft - 1);
  return keys;
}

function countColons(text: string): number {
  let colons = 0;
  for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) colons++;
  return colons;
}

/** As databases export them: null for what is absent, ids as numbers, and big integers in quotes. */
function tidyLine({ containers, ...fields }: Record<string, unknown>): Record<string, unknown> {
  // A container's name is any word, so it must not be taken for a field.
  const tidyEach = (all: Record<string, unknown>) =>
    Object.fromEntries(present(all).map(([name, entries]) => [name, tidy(entries)]));
  return { ...tidyFields(fields), containers: isObject(containers) ? tidyEach(containers) : (containers ?? undefined) };
}

const present = (fields: Record<string, unknown>) => Object.entries(fields).filter(([, value]) => value !== null);

function tidyFields(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(present(fields).map(([key, value]) => [key, tidy(value, key)]));
}

function tidy(value: unknown, key = ""): unknown {
  if (key === "data") return value;
  if (Array.isArray(value)) return value.map((entry) => tidy(entry));
  if (isObject(value)) return tidyFields(value);
  if (/^(playerId|itemId|layer)$/.test(key) && Number.isSafeInteger(value)) return String(value);
  if (/^(quantity|slot|x|y|z)$/.test(key) && /^(0|-?[1-9]\d{0,14})$/.test(String(value))) return Number(value);
  return value;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const steps = issue.path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  const where = shorten(steps.join("").slice(1));
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const hint = key === "instanceId" ? ": Sexton gives an id to each unit that has data" : "";
    return `${where} can't have ${show(key)} (${show(issue.input?.[key])})${hint}`;
  }
  if (issue.input === undefined) return `${where} is missing`;
  return `${where} is ${show(issue.input)}: ${issue.message.replace(/^(Invalid input|Too \w+): /, "")}`;
}

const show = (value: unknown) => shorten(JSON.stringify(value) ?? "nothing");
const shorten = (text: string) => (text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text);
const around = (text: string, at: number) => `${at > 30 ? "…" : ""}${text.slice(Math.max(0, at - 30), at + 30)}`;
