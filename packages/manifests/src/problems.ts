const MAX_LISTED = 10_000;
const MAX_LISTED_ALIKE = 20;
const MAX_SHOWN_LENGTH = 140;

/** Control and format characters, which a terminal would hide or act on. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Surrogate}]/gu;

export function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

export function shorten(text: string): string {
  return text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text;
}

export function quote(text: string): string {
  return JSON.stringify(shorten(text));
}

/** A bounded list of one-line messages, in which one mistake made all through a file can't bury the others. */
class Messages {
  readonly listed: string[] = [];
  readonly #counts = new Map<string, number>();
  readonly #unlisted = new Map<string, number>();

  add(message: string, kind: string, most: number): void {
    const count = (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, count);
    if (count > most) this.#unlisted.set(kind, count - most);
    else this.listed.push(message);
  }

  all(): string[] {
    const rest = [...this.#unlisted].map(([kind, count]) => `…and ${count} more ${kind}`);
    return [...this.listed, ...rest].map((line) => line.replace(INVISIBLE, (found) => `<${codePointOf(found)}>`));
  }
}

/** Everything found wrong in one reading of the manifests. */
export class Problems {
  readonly #errors = new Messages();
  readonly #warnings = new Messages();
  #tolerated: { outcome: string; kind: string; failed: boolean } | undefined;

  get hasErrors(): boolean {
    return this.#errors.listed.length > 0;
  }

  error(message: string): void {
    if (this.#tolerated) {
      this.#tolerated.failed = true;
      this.warn(`${message}; ${this.#tolerated.outcome}`, this.#tolerated.kind);
    } else this.#errors.add(message, "errors", MAX_LISTED);
  }

  /** Reads what the world can start without. Its errors become warnings that end in `outcome`, and void the result. */
  tolerate<T>(outcome: string, read: () => T, kind = "faults in subfolders"): T | undefined {
    const outer = this.#tolerated;
    const tolerated = { outcome, kind, failed: false };
    this.#tolerated = tolerated;
    const result = read();
    this.#tolerated = outer;
    return tolerated.failed ? undefined : result;
  }

  /** Of warnings that share a `kind`, the first few are listed and the rest are counted under that name. */
  warn(message: string, kind?: string): void {
    this.#warnings.add(message, kind ?? "warnings", kind ? MAX_LISTED_ALIKE : MAX_LISTED);
  }

  report(): { errors: string[]; warnings: string[] } {
    return { errors: this.#errors.all(), warnings: this.#warnings.all() };
  }
}
