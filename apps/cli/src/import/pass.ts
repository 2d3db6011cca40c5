// One reading of an import file, in which each line goes to the worker.
import { setTimeout as sleep } from "node:timers/promises";
import { type SextonClient, SextonError } from "@sexton/client";
import { MAX_ID_LENGTH, type Result, refuse, UserError } from "@sexton/protocol";
import { TICK_MS } from "@sexton/sim";
import { type Account, type ReadLine, readAccount } from "./account.ts";
import type { LinesFile } from "./lines.ts";

/** Small requests never hold up the game's own for long. */
const BATCHES_PER_TICK = 4;
/** Those that a tick is running, and a start on the next. A worker that falls behind gets no more than this in a tick. */
const MAX_OPEN_BATCHES = BATCHES_PER_TICK + 2;
/** Well within a request's limits. The client halves a request that the worker still finds too large. */
const MAX_BATCH_LENGTH = 2 * 1024 * 1024;
const MAX_BATCH_LINES = 1000;
/** Making a player costs about as much as this many of their entries. */
const ENTRIES_PER_PLAYER = 8;

export interface PassOptions {
  client: SextonClient;
  dryRun: boolean;
  entriesPerTick: number;
  /** The lines that an earlier pass has already named. */
  named: Set<number>;
  onFault(lineNumber: number, fault: string): void;
  onProgress(progress: number): void;
}

/** How many lines came to each end. A dry run counts as `added` those that a real one would add. */
export class Tally {
  added = 0;
  skipped = 0;
  /** Players who exist, and were never imported. */
  existing = 0;
  bad = 0;
}

interface Batch {
  lines: (ReadLine & { number: number })[];
  entries: number;
  progress: number;
}

type Answer = Result<"player.import"> | SextonError;

/**
 * Sends at a steady rate, so that each tick finds its share waiting, and never runs far ahead of a worker that is slower.
 * Adds to `tally` as it goes, so that the counts outlast a failure.
 */
export async function runPass(file: LinesFile, tally: Tally, options: PassOptions): Promise<void> {
  const { entriesPerTick } = options;
  const open: { batch: Batch; answers: Promise<Answer[]> }[] = [];
  const settleOldest = async () => {
    const oldest = open.shift();
    if (oldest) count(oldest.batch, await oldest.answers, tally, options);
  };
  let dueAt = 0;
  for await (const batch of batchesOf(file, entriesPerTick / BATCHES_PER_TICK)) {
    while (open.length >= MAX_OPEN_BATCHES) await settleOldest();
    await sleep(Math.max(0, dueAt - performance.now()));
    dueAt = performance.now() + TICK_MS * Math.min(1, batch.entries / entriesPerTick);
    open.push({ batch, answers: Promise.all(batch.lines.map((line) => send(line, options))) });
  }
  while (open.length > 0) await settleOldest();
}

async function* batchesOf(file: LinesFile, mostEntries: number): AsyncGenerator<Batch> {
  const firstLines = new Map<string, number>();
  let lines: Batch["lines"] = [];
  let [entries, length] = [0, 0];
  for await (const { number, text, progress } of file.lines()) {
    if (firstLines.size + lines.length === 0) refuseWholeDocument(file.path, text);
    const line = refuseRepeat(readAccount(text), number, firstLines);
    const size = "account" in line ? entriesIn(line.account) : 0;
    const full = entries + size > mostEntries || length + text.length > MAX_BATCH_LENGTH;
    if (lines.length === MAX_BATCH_LINES || (full && lines.length > 0)) {
      yield { lines, entries, progress };
      [lines, entries, length] = [[], 0, 0];
    }
    lines.push({ ...line, number });
    entries += size;
    length += text.length;
  }
  if (lines.length > 0) yield { lines, entries, progress: 1 };
}

/** Every line of such a file would be bad, and none of their faults would say why. */
function refuseWholeDocument(path: string, firstLine: string): void {
  if (firstLine !== "{" && !firstLine.startsWith("[")) return;
  const filter = firstLine === "{" ? "." : "'.[]'";
  throw new UserError(`${path} must have one player on each line. To convert it, run: jq -c ${filter} ${path}`);
}

function refuseRepeat(line: ReadLine, number: number, firstLines: Map<string, number>): ReadLine {
  const { playerId } = "account" in line ? line.account : line;
  if (playerId === undefined) return line;
  const first = firstLines.get(playerId);
  if (first !== undefined) return { fault: `repeats the playerId of line ${first}`, playerId };
  firstLines.set(playerId, number);
  return line;
}

function entriesIn({ inventory = [], equipment = {}, containers = {} }: Account): number {
  const lists = [inventory, Object.keys(equipment), ...Object.values(containers)];
  return lists.reduce((sum, list) => sum + list.length, ENTRIES_PER_PLAYER);
}

async function send(line: ReadLine, { client, dryRun }: PassOptions): Promise<Answer> {
  if ("fault" in line) return refuse("invalid_command", line.fault);
  try {
    return await client.send({ ...line.account, dryRun });
  } catch (error) {
    if (!(error instanceof SextonError)) throw error;
    return error.code === "too_large" ? refuse("invalid_command", error.message) : error;
  }
}

function count({ lines, progress }: Batch, answers: Answer[], tally: Tally, options: PassOptions): void {
  const { named, onFault, onProgress } = options;
  for (const [index, line] of lines.entries()) {
    const answer = answers[index];
    if (!answer || answer instanceof SextonError) throw answer;
    if (answer.ok) tally[answer.skipped ? "skipped" : "added"]++;
    else if (answer.code === "already_exists") {
      tally.existing++;
      if (!named.has(line.number)) onFault(line.number, answer.message);
      named.add(line.number);
    } else {
      tally.bad++;
      const { playerId } = "account" in line ? line.account : line;
      const about = playerId === undefined ? "" : `${JSON.stringify(playerId.slice(0, MAX_ID_LENGTH))}: `;
      onFault(line.number, about + answer.message);
    }
  }
  onProgress(progress);
}
