// An import file's lines, read a piece at a time.
import { type FileHandle, open, stat } from "node:fs/promises";
import { encodingOf, foreignFormatOf } from "@sexton/manifests";
import { UserError } from "@sexton/protocol";

/** A request may be 8 MiB, so no longer line could be sent. */
export const MAX_LINE_LENGTH = 8 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
const CAUSES: Record<string, string> = { ENOENT: "it doesn't exist", EACCES: "permission is denied" };

export interface Line {
  number: number;
  /** Cut just past `MAX_LINE_LENGTH`. */
  text: string;
  /** How much of the file has been read, from 0 to 1. */
  progress: number;
}

/** A file that can be read more than once, and is the same each time. */
export class LinesFile {
  readonly path: string;
  readonly #handle: FileHandle;
  readonly #opened: { size: number; mtimeMs: number };

  static async open(path: string): Promise<LinesFile> {
    try {
      if (!(await stat(path)).isFile()) throw new UserError(`${path} must be a plain file, since it is read twice.`);
      const handle = await open(path);
      return new LinesFile(path, handle, await handle.stat());
    } catch (error) {
      if (!(error instanceof Error && "code" in error)) throw error;
      throw new UserError(`Can't read ${path}: ${CAUSES[String(error.code)] ?? error.message}.`);
    }
  }

  private constructor(path: string, handle: FileHandle, opened: { size: number; mtimeMs: number }) {
    this.path = path;
    this.#handle = handle;
    this.#opened = opened;
  }

  close(): Promise<void> {
    return this.#handle.close();
  }

  /** Those that aren't blank, without outer spaces or byte order marks, of which joined files have several. */
  async *lines(): AsyncGenerator<Line> {
    let number = 0;
    let unfinished = "";
    let endedInReturn = false;
    for await (const { text, progress } of this.#pieces()) {
      const [first = "", ...rest] = text.slice(endedInReturn && text.startsWith("\n") ? 1 : 0).split(/\r\n?|\n/);
      endedInReturn = text.endsWith("\r");
      const lines = [unfinished.length > MAX_LINE_LENGTH ? unfinished : unfinished + first, ...rest];
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        number++;
        const trimmed = line.length > MAX_LINE_LENGTH ? line : line.trim();
        if (trimmed) yield { number, text: trimmed, progress };
      }
    }
  }

  /** The text, and a last line break. */
  async *#pieces(): AsyncGenerator<{ text: string; progress: number }> {
    const buffer = Buffer.alloc(CHUNK_BYTES);
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for (let position = 0; ; ) {
      const { bytesRead } = await this.#handle.read(buffer, 0, CHUNK_BYTES, position);
      await this.#checkUnchanged();
      if (bytesRead === 0) break;
      const bytes = buffer.subarray(0, bytesRead);
      decoder ??= this.#decoderFor(bytes);
      position += bytesRead;
      yield { text: decoder.decode(bytes, { stream: true }), progress: position / this.#opened.size };
    }
    yield { text: `${decoder?.decode() ?? ""}\n`, progress: 1 };
  }

  #decoderFor(start: Uint8Array) {
    const foreign = foreignFormatOf(start);
    if (foreign) throw new UserError(`${this.path} is ${foreign}; save it as JSON Lines in UTF-8.`);
    return new TextDecoder(encodingOf(start));
  }

  async #checkUnchanged(): Promise<void> {
    const { size, mtimeMs } = await this.#handle.stat();
    if (size === this.#opened.size && mtimeMs === this.#opened.mtimeMs) return;
    throw new UserError(`${this.path} changed while it was being read. Run this again once it is complete.`);
  }
}
